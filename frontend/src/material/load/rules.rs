//! The walk over rules and the files that they name, on a stack of its own.

use super::{Opened, Reader, type_of};
use crate::block::BlockId;
use crate::density::graph::Era;
use crate::diagnostic::Diagnostic;
use crate::limits::LimitExceeded;
use crate::material::{BandColour, Bands, Condition, Rule, RuleId, Written};
use crate::source::json::{Place, Value};

/// What a vein counts against the limit `rule_size`. It has kernels of its own, and keeps values for a whole chunk.
pub(super) const VEIN_SIZE: u64 = 250;

#[derive(Clone, Copy)]
enum Type {
    Block,
    Sequence,
    Condition,
    Bandlands,
    OreVein,
}

const TYPES: [(&str, Type); 5] = [
    ("block", Type::Block),
    ("sequence", Type::Sequence),
    ("condition", Type::Condition),
    ("bandlands", Type::Bandlands),
    ("ore_vein", Type::OreVein),
];

/// Reading a rule leaves one result on a stack. The other tasks take the results of what they hold from there.
enum Task {
    Read(Place),
    /// Makes a sequence of the last so many results.
    Sequence(Place, usize),
    /// Puts the last result under a condition.
    Condition(Place, Option<Condition>),
    /// Ends the file whose value is the last result.
    Close,
}

impl Reader<'_, '_> {
    /// Reads an object or an id.
    pub(super) fn rule(&mut self, value: Value<'_>) -> Option<RuleId> {
        self.run(vec![Task::Read(value.place())])
    }

    pub(super) fn rule_file(&mut self, id: &str) -> Option<RuleId> {
        match self.rule_files.open(self.loader, id, None) {
            Opened::File(root) => self.run(vec![Task::Close, Task::Read(root)]),
            Opened::Known(rule) => rule,
        }
    }

    fn run(&mut self, mut tasks: Vec<Task>) -> Option<RuleId> {
        let mut results: Vec<Option<RuleId>> = Vec::new();
        while let Some(task) = tasks.pop() {
            if self.loader.report.is_stopped() {
                return None;
            }
            match task {
                Task::Read(place) => {
                    let waiting = tasks.len();
                    let result = self.start(place.value(), &mut tasks);
                    if tasks.len() == waiting {
                        results.push(result);
                    }
                }
                Task::Sequence(place, count) => {
                    let rules: Option<_> = results.drain(results.len() - count..).collect();
                    results.push(rules.and_then(|rules| self.push(Rule::Sequence(rules), place)));
                }
                Task::Condition(place, condition) => {
                    let parts = condition.zip(results.pop()?);
                    results
                        .push(parts.and_then(|(test, then)| self.push(Rule::Condition(test, then), place)));
                }
                Task::Close => self.rule_files.close(&mut self.loader.report, *results.last()?),
            }
        }
        results.pop()?
    }

    /// Either gives the rule's result, or adds the tasks that will.
    fn start(&mut self, value: Value<'_>, tasks: &mut Vec<Task>) -> Option<RuleId> {
        if value.as_str().is_some() {
            match self.rule_files.follow(self.loader, value) {
                Opened::File(root) => tasks.extend([Task::Close, Task::Read(root)]),
                Opened::Known(rule) => return rule,
            }
            return None;
        }
        let report = &mut self.loader.report;
        let rule = match type_of(report, value, "rule", &TYPES)? {
            Type::Sequence => {
                let list = report.field(value, "sequence")?;
                let items = report.list(list)?;
                tasks.push(Task::Sequence(value.place(), items.len()));
                tasks.extend(items.iter().rev().map(|item| Task::Read(item.place())));
                return None;
            }
            Type::Condition => {
                let condition = report.field(value, "if_true").and_then(|written| self.condition(written));
                let then = self.loader.report.field(value, "then_run")?;
                tasks.extend([Task::Condition(value.place(), condition), Task::Read(then.place())]);
                return None;
            }
            Type::Block => Rule::Block(self.loader.block_id_at(value, "result_state")?),
            Type::Bandlands => Rule::Bands(self.bands(value)?),
            Type::OreVein if report.game.era() == Era::Old => {
                let instead = "switch the game's own veins on with `ore_veins_enabled`";
                return report.wrong_era(value, "the rule `ore_vein`", instead);
            }
            Type::OreVein => {
                let vein = self.loader.vein(value)?;
                Rule::Vein(self.rules.veins.push(vein))
            }
        };
        self.push(rule, value.place())
    }

    fn bands(&mut self, rule: Value<'_>) -> Option<Bands> {
        let offset_noise = self.noise("minecraft:clay_bands_offset", rule)?;
        let mut blocks = [BlockId::AIR; BandColour::BLOCKS.len()];
        for (block, state) in blocks.iter_mut().zip(BandColour::BLOCKS) {
            *block = self.loader.built_in_block(state)?;
        }
        Some(Bands { offset_noise, blocks })
    }

    /// Adds a rule, unless it costs too much. A rule runs once for each place that names it, so it counts as often.
    fn push(&mut self, rule: Rule, place: Place) -> Option<RuleId> {
        self.loader.grow(1, place.value())?;
        let size = match &rule {
            Rule::Block(_) | Rule::Bands(_) => 1,
            Rule::Vein(_) => VEIN_SIZE,
            Rule::Condition(_, then) => self.sizes[*then].saturating_add(1),
            Rule::Sequence(rules) => {
                rules.iter().fold(1u64, |size, &rule| size.saturating_add(self.sizes[rule]))
            }
        };
        let most = self.loader.packs.limits().rule_size;
        if size > most {
            let limit = LimitExceeded::new("rule_size", most, format!("the rule at {place}"));
            return self.loader.report.fail(place.value().locate(Diagnostic::from(limit)));
        }
        let id = self.rules.rules.push(Written { meaning: rule, place });
        self.sizes[id] = size;
        Some(id)
    }
}

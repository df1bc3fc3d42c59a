//! What the surface step did to one block.

use std::fmt;

use orogen_frontend::source::json::Place;
use orogen_frontend::source::pack::full_id;
use orogen_generators::minecraft::{self, Met};

use crate::{BlockState, Error, Terrain};

/// One change that the surface step made to a block.
#[derive(Clone, Debug, PartialEq)]
pub enum SurfaceCause {
    /// A pillar of the eroded badlands put the settings' default block there.
    Pillar,
    /// A rule answered.
    Rule {
        /// Its answer.
        state: BlockState,
        /// A `block`, a `bandlands` or an `ore_vein`.
        rule: RulePart,
        /// The conditions that it is under, outermost first.
        conditions: Vec<MetCondition>,
    },
    /// An iceberg froze it into this.
    Iceberg(BlockState),
}

/// A condition that held.
#[derive(Clone, Debug, PartialEq)]
pub struct MetCondition {
    /// Its test, which is inside any `not`.
    pub test: RulePart,
    /// Whether it held because the test failed.
    pub is_inverted: bool,
}

/// A rule or a condition, and where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct RulePart {
    /// Its type, without the namespace.
    pub kind: String,
    /// The pack that holds its file.
    pub pack: Option<String>,
    /// The file's path in that pack.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// Its JSON path in the file.
    pub path: String,
}

/// The changes that the surface step makes to `block`, in order. With none, it stays as the noise step left it.
pub fn surface_causes(terrain: &Terrain, seed: i64, block: [i32; 3]) -> Result<Vec<SurfaceCause>, Error> {
    let terrain = terrain.inner();
    let state = |id| terrain.graph().palette.state(id).clone();
    let met = |met: &Met| MetCondition { test: RulePart::at(&met.test), is_inverted: met.is_inverted };
    let cause = |cause| match cause {
        minecraft::SurfaceCause::Pillar => SurfaceCause::Pillar,
        minecraft::SurfaceCause::Rule { block, place, conditions } => SurfaceCause::Rule {
            state: state(block),
            rule: RulePart::at(&place),
            conditions: conditions.iter().map(met).collect(),
        },
        minecraft::SurfaceCause::Iceberg(block) => SurfaceCause::Iceberg(state(block)),
    };
    Ok(terrain.filler(seed).surface_causes(block)?.into_iter().map(cause).collect())
}

impl RulePart {
    fn at(place: &Place) -> Self {
        let written = place.value().get("type").and_then(|name| name.as_str()).unwrap_or_default();
        let kind = full_id(written).trim_start_matches("minecraft:").to_owned();
        let location = place.location();
        Self { kind, pack: location.pack, file: location.file, line: location.line, path: location.json_path }
    }
}

/// Prints as `` `block` at file:line ($.path) ``.
impl fmt::Display for RulePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` at {}:{} ({})", self.kind, self.file, self.line, self.path)
    }
}

/// One line, and for a rule an indented one for each condition.
impl fmt::Display for SurfaceCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pillar => f.write_str("a pillar of the eroded badlands made it ground"),
            Self::Iceberg(state) => write!(f, "an iceberg made it {state}"),
            Self::Rule { state, rule, conditions } => {
                write!(f, "the rule {rule} made it {state}")?;
                conditions.iter().try_for_each(|MetCondition { test, is_inverted }| {
                    write!(f, "\n  because {test} {}", if *is_inverted { "fails" } else { "holds" })
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Packs, Step};

    #[test]
    fn the_last_cause_gives_the_state_that_the_chunk_has() {
        let terrain =
            Packs::embedded().dimension(&Options::default()).unwrap().terrain(Step::Surface).unwrap();
        let chunk = terrain.filler(3).chunk([-1, 2], Step::Surface).unwrap();
        let top = chunk.ocean_floor()[15] - 1;
        assert_eq!(surface_causes(&terrain, 3, [-1, top + 1, 32]).unwrap(), []);

        let causes = surface_causes(&terrain, 3, [-1, top, 32]).unwrap();
        let [cause @ SurfaceCause::Rule { state, rule, conditions }] = &causes[..] else {
            panic!("{causes:?}")
        };
        assert_eq!(Some(state), chunk.get([15, top, 0]));
        assert!(rule.file.contains("material_rule") && rule.line > 0, "{rule}");
        assert!(conditions.iter().any(|condition| condition.test.kind == "stone_depth"), "{cause}");
        assert_eq!(cause.to_string().lines().count(), 1 + conditions.len());
    }
}

//! Why a block is what it is.
//!
//! The blocks come from the steps themselves. The reasons come from their plain forms, which decide one block at
//! a time.

use orogen_frontend::block::{BlockId, BlockState};
use orogen_frontend::source::json::Place;
use orogen_frontend::terrain::Step;
use orogen_runtime::{Error, Volume};
use serde_json::{Value, json};

use super::Filler;
use super::aquifer::{Asker, Content};
use super::fluids::Pool;
use super::planes::Material;
use super::probe::Spot;
use super::proto::{ProtoChunk, column_of};
use super::surface::{Met, SurfaceCause};

/// What a block is, and how it came to be so.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The block after the last step.
    pub state: BlockState,
    /// The id of its biome, if the terrain has biomes.
    pub biome: Option<String>,
    /// What happened to it, in order. Unless the only step is [`Step::Biomes`], there is at least one.
    pub causes: Vec<Cause>,
}

/// One thing that happened to a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The step in which it happened.
    pub step: Step,
    /// The block afterwards.
    pub state: BlockState,
    /// Why, for people to read. The wording may change in any release.
    pub reason: String,
    /// Null, unless a rule answered.
    rule: Value,
}

impl Cause {
    /// The object that `orogen explain --json` prints for it, which has the places of a rule and its conditions.
    pub fn to_json(&self) -> Value {
        json!({"stage": self.step.to_string(), "state": self.state.to_string(), "reason": self.reason, "rule": self.rule})
    }
}

/// A [`Cause`] within one step.
struct Event {
    block: BlockId,
    reason: String,
}

impl Filler {
    /// Says what a block is after the step `last`, and which density, aquifer, rule or carver made it so. It takes
    /// as long as several chunks.
    ///
    /// # Errors
    /// If the block is above or below the terrain's chunks, or as for [`chunk`](Self::chunk).
    pub fn explain(&mut self, block: [i32; 3], last: Step) -> Result<Explanation, Error> {
        let terrain = self.terrain.clone();
        let graph = terrain.graph();
        if !super::range_of(graph.level).contains(&block[1]) {
            return Err(Error::Request(format!(
                "y = {} is outside the world, which has {}",
                block[1], graph.level
            )));
        }
        let mut causes = Vec::new();
        let mut before = BlockId::AIR;
        for step in
            [Step::Biomes, Step::Noise, Step::Surface, Step::Terrain].into_iter().filter(|&step| step <= last)
        {
            let chunk = self.run_steps([block[0] >> 4, block[2] >> 4], step, last)?;
            let after = chunk.get(column_of(block), block[1]);
            let mut rules = Vec::new();
            let events = match step {
                Step::Noise => self.noise_events(block, after)?,
                Step::Surface => {
                    let causes = self.surface_causes_in(&chunk, block)?;
                    rules.extend(causes.iter().map(rule_json));
                    causes.into_iter().map(|cause| self.surface_event(cause)).collect()
                }
                Step::Terrain => self.carver_events(block, before, &chunk)?,
                _ => Vec::new(),
            };
            let mut rules = rules.into_iter();
            let cause = |Event { block, reason }| Cause {
                step,
                state: graph.palette.state(block).clone(),
                reason,
                rule: rules.next().unwrap_or_default(),
            };
            causes.extend(events.into_iter().map(cause));
            before = after;
        }
        let biome = match &mut self.biomes {
            Some(finder) => {
                let biome = finder.block(block)?;
                Some(finder.source().ids()[usize::from(biome)].clone())
            }
            None => None,
        };
        Ok(Explanation { state: graph.palette.state(before).clone(), biome, causes })
    }

    fn noise_events(&mut self, block: [i32; 3], after: BlockId) -> Result<Vec<Event>, Error> {
        let filled = self.workspace.filled.clone();
        if !filled.contains(&block[1]) {
            let reason = "the noise settings do not reach this height".to_owned();
            return Ok(vec![Event { block: after, reason }]);
        }
        let volume = Volume::chunk([block[0] >> 4, block[2] >> 4], filled.start, filled.len() as u32)?;
        let spot = Spot { column: column_of(block), rise: (block[1] - filled.start) as usize };
        let workspace = &mut self.workspace;
        let values =
            workspace.exact.read(&self.noise.density, &volume, [spot].into_iter(), &mut workspace.context)?;
        let density = values.last().expect("one block was read");
        let content = self.content_at(block, density, Asker::Fill)?;
        let reason = match content {
            Content::Ground => "the final density is above 0".to_owned(),
            _ => format!("the final density is not above 0, and {}", describe(content, block[1])),
        };
        let ground = self.terrain.graph().fill_blocks.ground;
        if content.fluid(block[1]).is_some() || after == ground {
            return Ok(vec![Event { block: after, reason }]);
        }
        Ok(vec![
            Event { block: ground, reason },
            Event { block: after, reason: "it is in an ore vein".to_owned() },
        ])
    }

    fn content_at(&mut self, block: [i32; 3], density: f64, asker: Asker) -> Result<Content, Error> {
        let aquifer = &mut self.noise.plain_aquifer;
        aquifer.begin([block[0] >> 4, block[2] >> 4], self.workspace.filled.clone(), &mut self.workspace)?;
        aquifer.substance_at(block, density, asker, &mut self.workspace)
    }

    fn surface_event(&self, cause: SurfaceCause) -> Event {
        match cause {
            SurfaceCause::Pillar => Event {
                block: self.terrain.graph().fill_blocks.ground,
                reason: "it is in a pillar of the eroded badlands".to_owned(),
            },
            SurfaceCause::Iceberg(block) => Event { block, reason: "it is in an iceberg".to_owned() },
            SurfaceCause::Rule { block, place, conditions } => {
                let mut reason = format!("the rule at {place} answers");
                for Met { test, is_inverted } in conditions {
                    let outcome = if is_inverted { "fails" } else { "holds" };
                    reason += &format!("\n`{}` {outcome} at {test}", type_of(&test));
                }
                Event { block, reason }
            }
        }
    }

    /// `before` is the block after the surface, and `chunk` is finished.
    fn carver_events(
        &mut self,
        block: [i32; 3],
        before: BlockId,
        chunk: &ProtoChunk,
    ) -> Result<Vec<Event>, Error> {
        let terrain = self.terrain.clone();
        let Some(carvers) = &terrain.graph().carvers else { return Ok(Vec::new()) };
        let y = block[1];
        let after = chunk.get(column_of(block), y);
        let repair = Event {
            block: after,
            reason: "a carver bared it under turf, so the rule was asked again".to_owned(),
        };
        let reached = self.reached_blocks(chunk.position())?;
        let Some(reach) = reached.iter().find(|reach| reach.column == column_of(block) && reach.y == y)
        else {
            return Ok(if after == before { Vec::new() } else { vec![repair] });
        };
        let carver = &carvers.carvers[reach.carver];
        let cut = carver.cut;
        let blocks = &terrain.graph().fill_blocks;
        let (outcome, left) = if !carvers.sets[cut.replaceable].contains(before) {
            ("but may not replace it".to_owned(), before)
        } else if let Some(level) = cut.lava_level.filter(|&level| y <= level) {
            (format!("and leaves lava up to y = {level}"), blocks.lava)
        } else if let Some(filling) = cut.filling {
            ("and opens it".to_owned(), filling)
        } else {
            let content = self.content_at(block, 0.0, Asker::Carver)?;
            let opened = content.fluid(y).map(|fluid| Material::of(fluid).block(blocks));
            (
                format!("{} {}", if opened.is_some() { "and" } else { "but" }, describe(content, y)),
                opened.unwrap_or(before),
            )
        };
        let [x, z] = reach.source;
        let reason = format!("{}, started in chunk {x},{z}, reaches it, {outcome}", carver.name());
        let mut events = vec![Event { block: left, reason }];
        events.extend((after != left).then_some(repair));
        Ok(events)
    }
}

/// The type of a rule or a condition, less any `minecraft:`.
fn type_of(place: &Place) -> &str {
    let written = place.value().get("type").and_then(|kind| kind.as_str());
    written.unwrap_or_default().trim_start_matches("minecraft:")
}

fn rule_json(cause: &SurfaceCause) -> Value {
    let SurfaceCause::Rule { place, conditions, .. } = cause else { return Value::Null };
    let part = |place: &Place| {
        let at = place.location();
        json!({"type": type_of(place), "pack": at.pack, "file": at.file, "line": at.line, "path": at.json_path})
    };
    let condition = |met: &Met| {
        let mut json = part(&met.test);
        json["holds"] = (!met.is_inverted).into();
        json
    };
    let mut json = part(place);
    json["conditions"] = conditions.iter().map(condition).collect();
    json
}

/// What the sea and the aquifers say of a block at height `y`.
fn describe(content: Content, y: i32) -> String {
    let named = |[x, y, z]: [i32; 3]| format!("{x},{y},{z}");
    let side = |pool: Pool| if y < pool.level { "below" } else { "not below" };
    match content {
        Content::Ground => "it is solid".to_owned(),
        Content::Barrier([first, second]) => {
            format!("a barrier parts the aquifers around {} and {}", named(first), named(second))
        }
        Content::Sea(pool) => format!("it is {} the default fluid level, y = {}", side(pool), pool.level),
        Content::Pool { site, pool, .. } if pool.level == Pool::DRY => {
            format!("the aquifer around {} is dry", named(site))
        }
        Content::Pool { site, pool, .. } => {
            format!(
                "it is {} the level of the aquifer around {}, y = {}",
                side(pool),
                named(site),
                pool.level
            )
        }
    }
}

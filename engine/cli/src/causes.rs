//! What a block is and what made it so, as JSON and as text.

use std::io::{self, Write};

use orogen::{Cause, Explanation, Step, Terrain};
use serde_json::{Value, json};

/// The history of one block, up to some step.
pub struct BlockReport {
    step: Step,
    explanation: Explanation,
}

impl BlockReport {
    pub fn new(terrain: &Terrain, seed: i64, block: [i32; 3], step: Step) -> Result<Self, orogen::Error> {
        Ok(Self { step, explanation: terrain.filler(seed).explain(block, step)? })
    }

    pub fn to_json(&self) -> Value {
        json!({
            "stage": self.step.to_string(),
            "state": self.explanation.state.to_string(),
            "biome": self.explanation.biome,
            "causes": self.explanation.causes.iter().map(Cause::to_json).collect::<Value>(),
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Explanation { state, biome, causes, .. } = &self.explanation;
        let place = biome.as_ref().map_or(String::new(), |biome| format!(", in the biome {biome}"));
        writeln!(out, "After the stage `{}`, the block is {state}{place}.", self.step)?;
        for cause in causes {
            let mut lines = cause.reason.lines();
            writeln!(out, "  {}: {}, because {}", cause.step, cause.state, lines.next().unwrap_or_default())?;
            lines.try_for_each(|line| writeln!(out, "    {line}"))?;
        }
        Ok(())
    }
}

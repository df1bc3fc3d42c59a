//! A world as it is served.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use orogen::world::{World, WorldError};

use crate::border::Border;
use crate::fault::Fault;
use crate::spawn::Spawn;
use crate::{Config, lock};

/// An open world.
pub struct Hosted {
    pub world: World,
    pub border: Option<Border>,
    /// Held from an edit until the tick has been told, so that it hears of edits in their order.
    pub editing: Mutex<()>,
    /// The damaged chunks that players have met, so that each is logged once however often it is tried.
    pub known_damage: Mutex<HashSet<[i32; 2]>>,
    spawn: Spawn,
    arrival: Mutex<[i32; 3]>,
}

impl Hosted {
    pub fn new(world: World, config: &Config) -> Result<Arc<Self>, WorldError> {
        let spawn = Spawn::of(&world)?;
        let hosted = Self {
            world,
            border: config.bounds.border.map(|reach| Border::around(spawn.generated, reach)),
            editing: Mutex::default(),
            known_damage: Mutex::default(),
            arrival: Mutex::new(spawn.generated),
            spawn,
        };
        hosted.find_arrival();
        Ok(Arc::new(hosted))
    }

    pub fn id(&self) -> &str {
        &self.world.info().id
    }

    /// The block that the feet of a player who arrives now are in.
    pub fn arrival(&self) -> [i32; 3] {
        *lock(&self.arrival)
    }

    /// Keeps the place of arrival on the surface after these blocks have changed.
    pub fn notice_edit(&self, mut blocks: impl Iterator<Item = [i32; 3]>) {
        if blocks.any(|block| self.spawn.depends_on(block)) {
            self.find_arrival();
        }
    }

    /// Refuses a chunk that is beyond the border.
    pub fn check_border(&self, chunk: [i32; 2]) -> Result<(), Fault> {
        if self.border.is_none_or(|border| border.contains(chunk)) {
            Ok(())
        } else {
            Err(Fault::bad_request("this is beyond the world's border"))
        }
    }

    fn find_arrival(&self) {
        let arrival = self.spawn.find(&self.world, |chunk| self.check_border(chunk).is_ok());
        *lock(&self.arrival) = arrival;
    }
}

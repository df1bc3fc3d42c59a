//! The JSON that clients send. Whatever parses is within its bounds.

use orogen::BlockState;
use serde::Deserialize;

/// How far from the origin a position may be along each axis, in blocks. Minecraft's border stands here.
pub const BORDER: i32 = 30_000_000;
/// The longest block state, in bytes.
const LONGEST_STATE: usize = 512;

/// A message from a player.
#[derive(Debug, PartialEq)]
pub enum Message {
    /// The player is now somewhere else, or sees another distance.
    Move {
        /// The block that holds its position.
        block: [i32; 3],
        /// Its new view radius, if that changes.
        radius: Option<i32>,
    },
    /// The player changes blocks.
    Edit {
        /// What the answer will carry.
        id: Option<u64>,
        /// The server's token, if the player has it.
        token: Option<String>,
        /// The changes, or what is wrong with them, which the answer to `id` will say.
        blocks: Result<Vec<([i32; 3], BlockState)>, String>,
    },
    /// The player asks whether the server still answers.
    Ping {
        /// What the answer will carry.
        id: Option<u64>,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields, expecting = "an object with a `type`")]
enum Written {
    Move { position: [f64; 3], radius: Option<i32> },
    Edit { id: Option<u64>, token: Option<String>, blocks: Vec<WrittenBlock> },
    Ping { id: Option<u64> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `blocks`")]
struct WrittenEdit {
    blocks: Vec<WrittenBlock>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a `position` and a `state`")]
struct WrittenBlock {
    position: [i32; 3],
    state: String,
}

impl Message {
    /// Reads a text message, or says what is wrong with it.
    pub fn parse(text: &[u8], max_radius: i32) -> Result<Self, String> {
        match from_json(text)? {
            Written::Move { radius: Some(radius), .. } if !(0..=max_radius).contains(&radius) => {
                Err(format!("the radius must be from 0 to {max_radius}, but is {radius}"))
            }
            Written::Move { position, radius } => {
                let block = within_border(position.map(|coordinate| coordinate.floor() as i32))?;
                Ok(Self::Move { block, radius })
            }
            Written::Edit { id, token, blocks } => Ok(Self::Edit { id, token, blocks: check_blocks(blocks) }),
            Written::Ping { id } => Ok(Self::Ping { id }),
        }
    }
}

/// Reads the body of an edit that comes over HTTP.
pub fn parse_edit(body: &[u8]) -> Result<Vec<([i32; 3], BlockState)>, String> {
    check_blocks(from_json::<WrittenEdit>(body)?.blocks)
}

/// Reads JSON, which some editors and shells start with a byte order mark.
pub(crate) fn from_json<'a, T: Deserialize<'a>>(text: &'a [u8]) -> Result<T, String> {
    serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text))
        .map_err(|error| error.to_string())
}

/// Refuses a block that is too far out.
pub(crate) fn within_border(block: [i32; 3]) -> Result<[i32; 3], String> {
    if block.iter().all(|coordinate| (-BORDER..BORDER).contains(coordinate)) {
        Ok(block)
    } else {
        Err(format!("a position must be within {BORDER} blocks of the origin along each axis"))
    }
}

fn check_blocks(blocks: Vec<WrittenBlock>) -> Result<Vec<([i32; 3], BlockState)>, String> {
    let check = |WrittenBlock { position, state }| {
        if state.len() > LONGEST_STATE {
            return Err(format!("a block state is at most {LONGEST_STATE} bytes"));
        }
        Ok((within_border(position)?, state.parse::<BlockState>().map_err(|error| error.to_string())?))
    };
    let numbered = blocks.into_iter().enumerate();
    numbered.map(|(index, block)| check(block).map_err(|error| format!("blocks[{index}]: {error}"))).collect()
}

//! What a client sends gives an error or a message within its bounds, and never a panic.

#![no_main]

// The module is compiled here so that the network crates are not. It finds these names in `orogen`.
extern crate self as orogen;
#[path = "../../engine/server/src/protocol/messages.rs"]
mod messages;

use messages::{BORDER, Message};
use orogen_generators::chunk::BlockState;

const MAX_RADIUS: i32 = 16;

fn check_blocks(blocks: &[([i32; 3], BlockState)]) {
    for (position, state) in blocks {
        assert!(position.iter().all(|coordinate| (-BORDER..BORDER).contains(coordinate)));
        // It will be stored as text, and has to load again.
        assert_eq!(state.as_str().parse().as_ref(), Ok(state));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (message, body) = (Message::parse(bytes, MAX_RADIUS), messages::parse_edit(bytes));
    orogen_fuzz::count(message.is_ok() || body.is_ok());
    match message {
        Ok(Message::Move { block, radius }) => {
            check_blocks(&[(block, BlockState::AIR)]);
            assert!(radius.is_none_or(|radius| (0..=MAX_RADIUS).contains(&radius)));
        }
        Ok(Message::Edit { blocks: Ok(blocks), .. }) => check_blocks(&blocks),
        Ok(Message::Edit { .. } | Message::Ping { .. }) | Err(_) => {}
    }
    check_blocks(&body.unwrap_or_default());
});

//! Prints the figures of `docs/worlds.md` and `docs/serving.md`. It needs Linux, for `/proc`.
//!
//! `cargo bench -p orogen-server` measures all but the soak, and `-- store`, `-- overload`, `-- 100` or `-- 1000`
//! one part. `-- soak` runs 1,000 players, who start out of each other's sight, for ten minutes. `seconds=N` sets
//! how long players move, and `pack=PATH` the terrain of `overload`. What is measured runs in a child process, so
//! that its memory and processor time are its own.

mod crowd;
mod overload;
mod process;
mod server;
mod store;

use std::time::Duration;

use self::crowd::Crowd;

/// Every player's view radius, in sections.
const RADIUS: i32 = 8;
/// How often a player says where it is.
const TICK: Duration = Duration::from_millis(50);

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    match args[..] {
        ["child", "serve", home, threads] => return server::serve(home, threads.parse().unwrap()),
        ["child", mode, threads, radius] => {
            return store::work(mode == "stored", threads.parse().unwrap(), radius.parse().unwrap());
        }
        _ if !args.contains(&"--bench") => return eprintln!("nothing is measured outside `cargo bench`"),
        _ => {}
    }
    let is_chosen = |part| args == ["--bench"] || args.contains(&part);
    let option = |prefix| args.iter().find_map(|arg| arg.strip_prefix(prefix));
    let seconds_or =
        |usual| Duration::from_secs(option("seconds=").map_or(usual, |text| text.parse().unwrap()));

    if is_chosen("store") {
        store::report();
    }
    if is_chosen("overload") {
        overload::report(option("pack="), seconds_or(30));
    }
    for players in ["100", "1000"].into_iter().filter(|players| is_chosen(players)) {
        Crowd { players: players.parse().unwrap(), spread: 2000.0 }.report(seconds_or(60));
    }
    if args.contains(&"soak") {
        Crowd { players: 1000, spread: 8000.0 }.report(seconds_or(600));
    }
}

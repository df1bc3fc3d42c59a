//! Prints the figures of `docs/worlds.md` and `docs/serving.md`. It needs Linux, for `/proc`.
//!
//! `cargo bench -p orogen-server` measures everything, and `-- store`, `-- 100` or `-- 1000` one part. `-- soak`
//! runs 100 players for ten minutes. What is measured runs in a child process, so that its memory and
//! processor time are its own.

mod crowd;
mod process;
mod store;

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    match args[..] {
        ["child", "serve", home] => return crowd::serve(home),
        ["child", mode, threads, radius] => {
            return store::work(mode == "stored", threads.parse().unwrap(), radius.parse().unwrap());
        }
        _ if !args.contains(&"--bench") => return eprintln!("nothing is measured outside `cargo bench`"),
        _ => {}
    }
    let is_chosen = |part| args == ["--bench"] || args.contains(&part);
    if is_chosen("store") {
        store::report();
    }
    for players in ["100", "1000"].into_iter().filter(|players| is_chosen(players)) {
        crowd::report(players.parse().unwrap(), 1);
    }
    if args.contains(&"soak") {
        crowd::report(100, 10);
    }
}

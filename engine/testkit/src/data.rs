//! Finding the game's data, which the project does not ship.

use std::io::Write;
use std::path::PathBuf;

/// The folder that `OROGEN_TEST_DATA` names, which holds `packs` and `truth`.
///
/// Without the variable this says that the test is skipped and returns `None`.
///
/// # Panics
/// If the variable is set and does not name such a folder.
pub fn test_data() -> Option<PathBuf> {
    let Some(root) = std::env::var_os("OROGEN_TEST_DATA").map(PathBuf::from) else {
        let thread = std::thread::current();
        let test = thread.name().unwrap_or("a test");
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(std::io::stderr(), "SKIPPED {test}: OROGEN_TEST_DATA is not set");
        return None;
    };
    for part in ["packs", "truth"] {
        assert!(
            root.join(part).is_dir(),
            "OROGEN_TEST_DATA is {}, which has no `{part}` folder (give an absolute path)",
            root.display()
        );
    }
    Some(root)
}

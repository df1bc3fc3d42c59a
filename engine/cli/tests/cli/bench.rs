//! `bench` computes what it says that it does.

use crate::support::*;

#[test]
fn last_positive_is_that_of_the_last_scattered_chunk() {
    let folder = Folder::new();
    // Chunk 65 is the second of the second row.
    folder.ok("fill --chunk -3003,-3011 --out last.bin");
    let positive = values(&folder.read("last.bin"), f32::from_le_bytes).iter().filter(|&&v| v > 0.0).count();
    assert!(positive > 0);
    for options in ["--stage density", "--stage solid", "--stage solid --threads 3 --no-prune"] {
        let report = folder.json(&format!("bench --chunks 66 --json {options}"));
        assert_eq!(report["last_positive"], positive, "{options}");
    }
}

#[test]
fn the_steps_of_a_dimension_report_their_times() {
    let folder = Folder::new();
    for stage in ["biomes", "surface", "terrain"] {
        let report =
            folder.json(&format!("bench --stage {stage} --chunks 3 --order regions --threads 1 --json"));
        assert_eq!(report["stage"], stage);
        assert!(report["us_per_chunk"].as_f64().is_some_and(|time| time > 0.0), "{report}");
    }
}

#[test]
fn every_stage_reports_its_times() {
    let folder = Folder::new();
    folder.world("p", ramp());
    for stage in ["density", "solid", "heights", "blocks", "points"] {
        let report = folder
            .json(&format!("bench --pack p --stage {stage} --chunks 5 --order region --threads 8 --json"));
        assert!(report["us_per_chunk"].is_f64() && report["compile_ms"].is_f64(), "{report}");
        assert_eq!(report["threads"], 5);
        assert_eq!(report.get("last_positive").is_some(), ["density", "solid"].contains(&stage));
    }
}

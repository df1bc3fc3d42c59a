use super::*;

fn limits(change: impl FnOnce(&mut Limits)) -> PackOptions {
    let mut options = game("26.3");
    change(&mut options.limits);
    options
}

fn read_error(packs: &Packs, id: &str) -> Diagnostic {
    packs.read(Registry::DensityFunction, id).unwrap().unwrap_err()
}

#[test]
fn a_file_past_its_size_stops_only_its_own_reading() {
    in_every_form(&[(A, &"1".repeat(100)), (B, &"1".repeat(101))], |source| {
        let packs = Packs::open(vec![source], limits(|limits| limits.file_size = 100)).unwrap();
        assert_eq!(text(&packs, "t:a").len(), 100);
        assert_mentions(read_error(&packs, "t:b"), &["`file_size` of 100", "b.json"]);
    });
}

#[test]
fn entries_are_counted() {
    let names: Vec<String> = (0..50).map(|i| format!("data/t/worldgen/noise/n{i}.json")).collect();
    in_every_form(&names.iter().map(|name| (name.as_str(), "{}")).collect::<Vec<_>>(), |source| {
        let packs = Packs::open(vec![source.clone()], limits(|limits| limits.entry_count = 60)).unwrap();
        assert_eq!(packs.ids(Registry::Noise).len(), 50);
        let error = refusal([source], limits(|limits| limits.entry_count = 49));
        assert_eq!(error.limit.unwrap().limit, "entry_count");
    });
}

#[test]
fn a_huge_directory_is_not_read_to_its_end() {
    let names: Vec<String> = (0..40).map(|i| format!("{i:060000}")).collect();
    let source = archive("p", &names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>());
    assert_eq!(
        refusal([source], limits(|limits| limits.entry_count = 40)).limit.unwrap().limit,
        "entry_count"
    );
}

#[test]
fn each_file_counts_once_as_inflated() {
    let source = archive("p", &[(A, " ".repeat(600)), (B, " ".repeat(600))]);
    let packs = Packs::open(vec![source], limits(|limits| limits.inflated_size = 1000)).unwrap();
    for _ in 0..3 {
        assert_eq!(text(&packs, "t:a").len(), 600);
    }
    assert_mentions(read_error(&packs, "t:b"), &["`inflated_size` of 1000", "b.json"]);
}

#[test]
fn a_nested_jar_shares_the_allowance_of_its_wrapper() {
    let inner = zip(&[(A, " ".repeat(600))]);
    let size = inner.len() as u64;
    let server =
        archive("p", &[("META-INF/versions.list", b"\t\tg.jar".into()), ("META-INF/versions/g.jar", inner)]);
    let error = refusal([server.clone()], limits(|limits| limits.inflated_size = size - 1));
    assert_mentions(error, &["inflated_size", "g.jar"]);
    let packs = Packs::open(vec![server], limits(|limits| limits.inflated_size = size + 599)).unwrap();
    assert_mentions(read_error(&packs, "t:a"), &[&format!("`inflated_size` of {}", size + 599)]);
}

#[test]
fn an_entry_is_not_inflated_past_its_stated_size() {
    let mut bytes = zip(&[(A, " ".repeat(100_000))]);
    let record = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    bytes[record + 24..record + 28].copy_from_slice(&10_u32.to_le_bytes());
    let packs =
        Packs::open(vec![PackSource::Archive { name: "p".into(), bytes: bytes.into() }], game("26.3"));
    assert_eq!(read_error(&packs.unwrap(), "t:a").code, "unreadable");
}

#[test]
fn strays_and_bad_overlays_do_not_flood() {
    let entries = vec!["0"; 1000].join(",");
    let mcmeta = format!(r#"{{"pack": {{"pack_format": 121}}, "overlays": {{"entries": [{entries}]}}}}"#);
    let mut names: Vec<String> = (0..1000).map(|i| format!("data/t/worldgen/noise/N{i}.json")).collect();
    names.extend([format!("data/t/worldgen/noise/{}n.json", "n/".repeat(5000)), "pack.mcmeta".into()]);
    let packs = open([memory("p", &names.iter().map(|name| (name.as_str(), &mcmeta)).collect::<Vec<_>>())]);
    assert_eq!(packs.warnings().len(), 2 * WARNINGS_OF_A_KIND + 1);
    assert_mentions(&packs.warnings()[WARNINGS_OF_A_KIND], &["981 more"]);
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_unless_they_loop() {
        let temporary = tempfile::tempdir().unwrap();
        let source = folder(&temporary.path().join("p"), &[MCMETA_26_3, (A, "1")]);
        let functions = temporary.path().join("p/data/t/worldgen/density_function");
        folder(&temporary.path().join("shared"), &[("c.json", "3")]);
        symlink(temporary.path().join("shared"), functions.join("shared")).unwrap();
        symlink(&functions, temporary.path().join("shared/back")).unwrap();
        let links = [("a.json", "b.json"), (".", "here"), ("../..", "up"), ("knot.json", "knot.json")];
        for (target, name) in links {
            symlink(target, functions.join(name)).unwrap();
        }
        let packs = open([source]);
        assert_eq!(packs.ids(Registry::DensityFunction), ["t:a", "t:b", "t:knot", "t:shared/c"]);
        assert_eq!(["t:b", "t:shared/c"].map(|id| text(&packs, id)), ["1", "3"]);
        assert_eq!(warning_codes(&packs), ["stray-file"; 3]);
        assert_eq!(read_error(&packs, "t:knot").code, "unreadable");
    }

    #[test]
    fn links_that_double_at_each_level_reach_the_entry_limit() {
        let temporary = tempfile::tempdir().unwrap();
        let source = folder(&temporary.path().join("p"), &[MCMETA_26_3, (A, "1")]);
        let mut level = temporary.path().join("p/data/t/worldgen/density_function");
        for depth in 0..30 {
            let next = temporary.path().join(depth.to_string());
            fs::create_dir(&next).unwrap();
            ["l", "r"].into_iter().for_each(|name| symlink(&next, level.join(name)).unwrap());
            level = next;
        }
        assert_eq!(
            refusal([source], limits(|limits| limits.entry_count = 200)).limit.unwrap().limit,
            "entry_count"
        );
    }

    #[test]
    fn only_regular_files_are_opened() {
        let temporary = tempfile::tempdir().unwrap();
        let source = folder(temporary.path(), &[MCMETA_26_3, (A, "1")]);
        let made = std::process::Command::new("mkfifo").arg(temporary.path().join(B)).status();
        assert!(made.unwrap().success());
        assert_mentions(read_error(&open([source]), "t:b"), &["not a regular file"]);
        assert_mentions(
            refusal([PackSource::Path(temporary.path().join(B))], game("26.3")),
            &["not a regular"],
        );
    }
}

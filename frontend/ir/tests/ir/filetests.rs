//! Runs the files under `filetests`. With `OROGEN_BLESS=1` it rewrites what they expect instead.
//!
//! A file has comments that start with `;`, a line `query NAME`, a function as [`parse`] reads it, a line of
//! dashes, and the text that is expected. Its folder says which text: that of the draft as it is built
//! (`build`), that of the draft after a pass (`drop_dead` and so on), or that of the kernel (`schedule`). A pass
//! that leaves the draft alone gives `unchanged`.

use std::fs;
use std::path::Path;

use orogen_ir::{Draft, Function, Options, Pass, Query, compile, verify_each_pass};

use crate::parse;

const SEPARATOR: &str = "\n---\n";

pub fn options(query: Query) -> Options {
    Options { query, prune: true, max_instructions: 1000 }
}

fn after(last: Pass, function: Function, options: &Options) -> String {
    let mut draft = Draft::new(function, options);
    for pass in Pass::pipeline(*options) {
        let before = draft.to_string();
        draft.run(pass).unwrap();
        if pass == last {
            let after = draft.to_string();
            return if after == before { "unchanged\n".to_owned() } else { after };
        }
    }
    format!("{last:?} is not in the pipeline\n")
}

fn check_folder(folder: &str, text: impl Fn(Function, &Options) -> String) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("filetests").join(folder);
    let paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    let mut failures = String::new();
    for path in paths {
        let file = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (input, expected) = file.split_once(SEPARATOR).expect("a line of three dashes");
        let mut lines = input.lines().filter(|line| !line.starts_with(';'));
        let header = lines.next().unwrap_or_default();
        let query = Query::ALL.into_iter().find(|query| header == format!("query {query:?}"));
        let options = options(query.expect("a line such as `query Fill`"));
        let function = parse::function(&lines.collect::<Vec<_>>().join("\n"));
        assert_eq!(verify_each_pass(function.clone(), &options), Ok(()), "{}", path.display());

        let actual = text(function, &options);
        let actual = actual.trim_start();
        if std::env::var_os("OROGEN_BLESS").is_some() {
            fs::write(&path, [input, actual].join(SEPARATOR)).unwrap();
        } else if actual != expected {
            failures += &format!("\n{} gives:\n{actual}", path.display());
        }
    }
    assert!(failures.is_empty(), "{failures}\nIf that is meant, run with OROGEN_BLESS=1 and read the diff.");
}

#[test]
fn build() {
    check_folder("build", |function, options| Draft::new(function, options).to_string());
}

#[test]
fn schedule() {
    check_folder("schedule", |function, options| compile(function, options).unwrap().to_string());
}

macro_rules! passes {
    ($($folder:ident $pass:ident,)*) => {
        $(#[test]
        fn $folder() {
            check_folder(stringify!($folder), |function, options| after(Pass::$pass, function, options));
        })*

        #[test]
        fn every_pass_has_a_folder() {
            assert_eq!([$(Pass::$pass),*], Pass::ALL);
            assert!(Pass::ALL.is_sorted(), "`verify_each_pass` compares passes by their order");
        }
    };
}

passes! {
    drop_dead DropDead,
    skip_zero_products SkipZeroProducts,
    split Split,
    audit Audit,
    test_sign TestSign,
    push_sign PushSign,
    estimate Estimate,
    by_cell ByCell,
    filter Filter,
    decide Decide,
    skip_saturated SkipSaturated,
    skip_losers SkipLosers,
    cache_tables CacheTables,
}

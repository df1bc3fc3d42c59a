//! Input that is deep, long or large.

use super::*;

pub(super) fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

/// `t:0` refers to `t:1`, and so on, each through `link`. The last is not there.
fn chain(length: usize, link: fn(String) -> Value) -> Pack {
    (0..length)
        .fold(Pack::empty(MODERN), |pack, n| pack.function(&format!("t:{n}"), link(format!("t:{}", n + 1))))
}

#[test]
fn a_chain_of_ten_thousand_references_needs_no_stack() {
    on_a_small_stack(|| {
        let chain = chain(10_000, |next| binary("add", next, 1));
        let packs = chain.clone().function("t:10000", 0).open();
        let loaded = packs.load(&request("t:0")).unwrap();
        let rewritten = crate::density::rewrite::rewrite(&loaded.graph);
        assert!(rewritten.graph.to_text(rewritten.root(loaded.roots[0])).ends_with("range 10000..10000\n"));
        assert!(packs.check().is_empty());

        let dangling = only_error(chain.open().load(&request("t:0")));
        let cycle = only_error(chain.function("t:10000", unary("abs", "t:0")).open().load(&request("t:0")));
        for (error, code) in [(dangling, "unknown-id"), (cycle, "cycle")] {
            assert_says(&error, code, path(&error), "t:0 -> t:1 -> ");
            assert!(error.to_string().len() < 1500, "{error}");
        }
    });
}

#[test]
fn a_file_that_is_reached_by_many_paths_is_parsed_once() {
    let packs = chain(200, |next| binary("add", &*next, &*next)).function("t:200", 0).open();
    assert_eq!(packs.load(&request("t:0")).unwrap().graph.nodes.len(), 601);
    assert!(packs.check().is_empty());
}

#[test]
fn nesting_is_limited_and_needs_no_stack_when_the_limit_is_raised() {
    on_a_small_stack(|| {
        let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(10_000), close.repeat(10_000));
        let points =
            nested(r#"{"coordinate": 1, "points": [{"location": 0, "derivative": 0, "value": "#, "}]}");
        for text in [
            nested(r#"{"type": "abs", "input": "#, "}"),
            format!(r#"{{"type": "spline", "spline": {points}}}"#),
        ] {
            let mut pack = Pack::empty(MODERN);
            assert_eq!(pack.error(&text).limit.unwrap().limit, "json_nesting");
            pack.options.limits.json_nesting = 100_000;
            let loaded = pack.load(&text).unwrap();
            assert!(advise(&loaded.graph, &loaded.roots).is_empty());
            assert_eq!(listing(&pack.load(loaded.graph.to_json(loaded.roots[0])).unwrap()), listing(&loaded));
        }
    });
}

#[test]
fn a_limit_that_is_passed_is_named_with_the_file() {
    let node = binary("add", binary("add", 1, 2), 3);
    let mut pack = Pack::empty(MODERN);
    pack.options.limits.node_count = 5;
    pack.options.limits.file_size = node.to_string().len() as u64;
    pack.load(&node).unwrap();
    let too_long = pack.error(format!("{node} "));
    pack.options.limits.node_count = 4;
    for (error, limit) in [(too_long, "file_size"), (pack.error(&node), "node_count")] {
        assert!(error.message.contains(limit) && error.message.contains("a.json"), "{error}");
        assert_eq!(error.limit.unwrap().limit, limit);
    }
}

#[test]
fn a_flood_of_errors_is_cut_off() {
    let node =
        json!({"type": "interval_select", "input": 0, "thresholds": [], "functions": vec![true; 20_000]});
    let errors = Pack::empty(MODERN).load(node).unwrap_err().diagnostics;
    assert_eq!((errors.len(), errors[errors.len() - 1].code), (5_001, "too-many"));
}

#[test]
fn files_that_are_small_and_large_once_parsed_are_limited_together() {
    let padded = |next| json!({"type": "abs", "input": next, "note": vec![0; 1000]});
    let mut pack = chain(10, padded).function("t:10", 0);
    pack.options.limits.parsed_size = 200_000;
    let packs = pack.open();
    packs.load(&request("t:7")).unwrap();
    assert_eq!(only_error(packs.load(&request("t:0"))).limit.unwrap().limit, "parsed_size");
    assert_eq!(codes(&packs.check()), ["limit"]);
}

//! What a language of rules needs: named inputs, integers, sets of bits and questions to the caller.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use orogen_ir::{AskId, BitsOp, CompareOp, Dag, IntOp, Query, Type};

use crate::{kernel, runners};

const INTEGERS: [i32; 9] = [i32::MIN, i32::MIN + 63, -64, -1, 0, 1, 63, 64, i32::MAX];

fn no_questions(ask: AskId, _: u64) -> u64 {
    panic!("{ask} was asked")
}

#[test]
fn integers_are_compared_chosen_and_ramped() {
    let mut dag = Dag::default();
    let inputs = ["a", "b"].map(|name| dag.declare_input(name, Type::I32));
    let [a, b] = inputs.map(|input| dag.input(input));
    let [less, at_most, equal] =
        [CompareOp::Lt, CompareOp::Le, CompareOp::Eq].map(|op| dag.compare(op, a, b));
    let sum = dag.int(IntOp::Add, a, b);
    let chosen = dag.select(less, sum, b);
    let ramp = dag.ramp(a, b);
    for (name, mut runner) in runners(&kernel(dag, vec![less, at_most, equal, chosen, ramp], Query::Point)) {
        for a in INTEGERS {
            // It keeps this value through the runs below.
            runner.set(inputs[0], a);
            for b in INTEGERS {
                runner.set(inputs[1], b);
                runner.run(&mut no_questions).unwrap();
                let truths = [0, 1, 2].map(|index| runner.result::<bool>(index));
                assert_eq!(truths, [a < b, a <= b, a == b], "{name}: {a}, {b}");
                assert_eq!(
                    runner.result::<i32>(3),
                    if a < b { a.wrapping_add(b) } else { b },
                    "{name}: {a}, {b}"
                );
                let reached = (0..64).filter(|&bit| i64::from(a) + bit >= i64::from(b));
                assert_eq!(
                    runner.result::<u64>(4),
                    reached.map(|bit| 1 << bit).sum::<u64>(),
                    "{name}: {a}, {b}"
                );
            }
        }
    }
}

#[test]
fn sets_of_bits_are_combined() {
    let mut dag = Dag::default();
    let inputs = ["a", "b"].map(|name| dag.declare_input(name, Type::Bits));
    let unread = dag.declare_input("unread", Type::Bits);
    let [a, b] = inputs.map(|input| dag.input(input));
    let [both, either, only] = [BitsOp::And, BitsOp::Or, BitsOp::AndNot].map(|op| dag.bits(op, a, b));
    let meet = dag.any(both);
    let none = dag.no_bits();
    let chosen = dag.select(meet, only, none);
    for (name, mut runner) in runners(&kernel(dag, vec![both, either, only, chosen, meet], Query::Point)) {
        for [a, b] in [[0, 0], [1 << 63 | 6, 1 << 63 | 1], [0xF0 << 32, 0x0F << 32], [u64::MAX, 1 << 40]] {
            runner.set::<u64>(inputs[0], a);
            runner.set::<u64>(inputs[1], b);
            runner.set(unread, u64::MAX);
            runner.run(&mut no_questions).unwrap();
            let sets = [0, 1, 2, 3].map(|index| runner.result::<u64>(index));
            assert_eq!(sets, [a & b, a | b, a & !b, if a & b != 0 { a & !b } else { 0 }], "{name}");
            assert_eq!(runner.result::<bool>(4), a & b != 0, "{name}");
        }
    }
}

#[test]
fn answers_of_every_type_reach_the_kernel() {
    let mut dag = Dag::default();
    let input = dag.declare_input("set", Type::Bits);
    let set = dag.input(input);
    let answers = [Type::Bits, Type::I32, Type::F64, Type::Mask].map(|ty| {
        let ask = dag.declare_ask(ty.to_string());
        dag.ask(ask, ty, set)
    });
    for (name, mut runner) in runners(&kernel(dag, answers.to_vec(), Query::Point)) {
        runner.set(input, 5_u64 << 40);
        let mut oracle = |ask: AskId, bits: u64| {
            [!bits, u64::from(-7_i32 as u32), 0.25_f64.to_bits(), 1][ask.as_u32() as usize]
        };
        runner.run(&mut oracle).unwrap();
        assert_eq!(runner.result::<u64>(0), !(5 << 40), "{name}");
        assert_eq!(runner.result::<i32>(1), -7, "{name}");
        assert_eq!(runner.result::<f64>(2), 0.25, "{name}");
        assert!(runner.result::<bool>(3), "{name}");
    }
}

#[test]
fn a_guarded_question_is_asked_only_if_needed_and_its_panic_goes_on() {
    let mut dag = Dag::default();
    let input = dag.declare_input("set", Type::Bits);
    let ask = dag.declare_ask("question");
    let set = dag.input(input);
    let is_needed = dag.any(set);
    let answer = dag.ask(ask, Type::Bits, set);
    let result = dag.branch(is_needed, answer, set);
    for (name, mut runner) in runners(&kernel(dag, vec![result], Query::Point)) {
        runner.run(&mut no_questions).unwrap();
        assert_eq!(runner.result::<u64>(0), 0, "{name}");

        runner.set(input, 3_u64);
        let mut failing = |_, _| -> u64 { resume_unwind(Box::new("the caller's own")) };
        let payload = catch_unwind(AssertUnwindSafe(|| runner.run(&mut failing))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"the caller's own"), "{name}");

        runner.run(&mut |_, bits: u64| bits + 1).unwrap();
        assert_eq!(runner.result::<u64>(0), 4, "{name}");
    }
}

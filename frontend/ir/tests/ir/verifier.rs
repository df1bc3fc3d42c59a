//! Each test compiles a function, breaks the kernel in one way, and expects the verifier to say so. The
//! numbers are those of the invariants in `docs/ir.md`.

use orogen_ir::{
    Guard, GuardId, Inst, Kernel, KnotValue, Op, Param, Query, Role, ScanId, SpaceId, SplineTree, StackId,
    Stage, StageId, TableId, TreeId, Type, Value, compile,
};

use crate::filetests::options;
use crate::parse;

const BRANCH: &str = "
    hills = noise x, y, z
    steep = abs hills
    low = lt y, 0
    chosen = branch low, steep, 1.0
    return chosen";
const TABLE: &str = "
    hills = noise x, y, z
    smooth = interpolate hills
    height = f32 y
    density = sub smooth, height
    return density";
const SCAN: &str = "
    ground = noise x, 0, z
    height = f32 y
    density = sub ground, height
    top = scan density, 320.0
    return top";
const SPLINE: &str = "
    hills = noise x, y, z
    step = spline hills
    return step";
const ASK: &str = "
    wanted = input bits
    wet = ask bits, wanted
    return wet";

#[track_caller]
fn rejects(text: &str, query: Query, fault: &str, damage: impl FnOnce(&mut Kernel)) {
    let mut kernel = compile(parse::function(text), &options(query)).unwrap();
    assert_eq!(kernel.verify(), Ok(()));
    damage(&mut kernel);
    let message = kernel.verify().expect_err("the verifier accepts it");
    assert!(message.ends_with(fault), "{message}");
}

fn entry(kernel: &mut Kernel) -> &mut Stage {
    &mut kernel.stages[kernel.entry]
}

fn result(kernel: &Kernel) -> Value {
    kernel.stages[kernel.entry].results[0]
}

/// The first instruction of the kernel whose operation matches a pattern.
macro_rules! find {
    ($kernel:expr, $op:pat) => {
        first_inst($kernel, |op| matches!(op, $op))
    };
}

fn first_inst(kernel: &mut Kernel, matches: fn(Op) -> bool) -> &mut Inst {
    kernel
        .stages
        .values_mut()
        .flat_map(|stage| stage.insts.values_mut())
        .find(|inst| matches(inst.op))
        .unwrap()
}

mod invariant_1_order {
    use super::*;

    #[test]
    fn an_operand_that_comes_later() {
        rejects(BRANCH, Query::Points, "comes before an operand", |kernel| {
            let last = result(kernel);
            find!(kernel, Op::Unary(_)).args[0] = last;
        });
    }

    #[test]
    fn a_condition_that_comes_later() {
        rejects(BRANCH, Query::Points, "comes before a condition", |kernel| {
            find!(kernel, Op::Constant(_)).guard = Some(GuardId::from_u32(0));
        });
    }

    #[test]
    fn a_condition_that_is_a_float() {
        rejects(BRANCH, Query::Points, "a condition is not a mask", |kernel| {
            let float = result(kernel);
            entry(kernel).guards[GuardId::from_u32(0)].condition = float;
        });
    }

    #[test]
    fn a_guard_inside_itself() {
        rejects(BRANCH, Query::Points, "a guard comes before its parent", |kernel| {
            let guard = GuardId::from_u32(0);
            entry(kernel).guards[guard].parent = Some(guard);
        });
    }
}

mod invariant_2_types {
    use super::*;

    #[test]
    fn a_result_that_is_wider_than_its_operand() {
        rejects(BRANCH, Query::Points, "wrong types", |kernel| find!(kernel, Op::Unary(_)).ty = Type::F64);
    }

    #[test]
    fn a_missing_operand() {
        rejects(BRANCH, Query::Points, "wrong types", |kernel| find!(kernel, Op::Noise(_)).args.truncate(2));
    }

    #[test]
    fn a_divisor_of_zero() {
        rejects("quart = ifloordiv x, 4\n return quart", Query::Point, "may divide by zero", |kernel| {
            find!(kernel, Op::Constant(_)).op = Op::Constant(0);
        });
    }

    #[test]
    fn an_input_of_another_type() {
        rejects(ASK, Query::Point, "wrong types", |kernel| find!(kernel, Op::Param(_)).ty = Type::I32);
    }
}

mod invariant_3_lanes {
    use super::*;

    #[test]
    fn lanes_in_a_scalar_stage() {
        rejects(BRANCH, Query::Point, "has lanes in a scalar stage", |kernel| {
            find!(kernel, Op::Noise(_)).lanes = true;
        });
    }

    #[test]
    fn a_scalar_made_from_lanes() {
        rejects(BRANCH, Query::Points, "an operand has the wrong shape", |kernel| {
            find!(kernel, Op::Noise(_)).lanes = false;
        });
    }

    #[test]
    fn a_result_without_lanes() {
        rejects(BRANCH, Query::Points, "a result has the wrong shape", |kernel| {
            find!(kernel, Op::Select).lanes = false;
        });
    }

    #[test]
    fn bits_in_each_lane() {
        let kernel = compile(parse::function("above = ramp y, 0\n return above"), &options(Query::Points));
        assert!(kernel.unwrap().verify().unwrap_err().ends_with("has lanes of a type that has none"));
    }
}

mod invariant_4_references {
    use super::*;

    #[test]
    fn a_stack_that_does_not_exist() {
        rejects(BRANCH, Query::Points, "no such stack", |kernel| {
            find!(kernel, Op::Noise(_)).op = Op::Noise(StackId::from_u32(1));
        });
    }

    #[test]
    fn an_export_that_does_not_exist() {
        rejects(TABLE, Query::Fill, "no such export", |kernel| {
            let Op::Import(export) = &mut find!(kernel, Op::Import(_)).op else { unreachable!() };
            export.index = 7;
        });
    }

    #[test]
    fn an_export_of_another_space() {
        rejects(TABLE, Query::Fill, "reads another space", |kernel| {
            let Op::Import(export) = &mut find!(kernel, Op::Import(_)).op else { unreachable!() };
            export.space = SpaceId::from_u32(1);
        });
    }

    #[test]
    fn a_spline_that_reads_past_its_operands() {
        rejects(SPLINE, Query::Points, "lacks an operand", |kernel| {
            kernel.pool.splines[TreeId::from_u32(0)].curves[0].coordinate = 1;
        });
    }

    #[test]
    fn a_question_that_does_not_exist() {
        rejects(ASK, Query::Point, "no such question", |kernel| kernel.pool.asks.clear());
    }
}

mod invariant_5_roles {
    use super::*;

    #[test]
    fn a_table_whose_stage_runs_over_another_space() {
        rejects(TABLE, Query::Fill, "a table has the wrong stage", |kernel| {
            kernel.tables[TableId::from_u32(0)].stage = kernel.entry;
        });
    }

    #[test]
    fn exports_of_columns_from_a_stage_over_heights() {
        rejects(TABLE, Query::Fill, "an export has the wrong role", |kernel| {
            kernel.spaces[SpaceId::from_u32(1)].exports.reverse();
        });
    }

    #[test]
    fn a_scalar_scan_whose_stage_has_lanes() {
        rejects(SCAN, Query::Point, "the stage of the scan has the wrong role", |kernel| {
            kernel.stages[kernel.scans[ScanId::from_u32(0)].stage].role = Role::Points;
        });
    }

    #[test]
    fn a_value_that_the_scan_does_not_capture() {
        rejects(SCAN, Query::Point, "lacks an operand", |kernel| find!(kernel, Op::Scan(_)).args.truncate(1));
    }

    #[test]
    fn a_captured_value_in_the_entry() {
        rejects(BRANCH, Query::Point, "is not given", |kernel| {
            find!(kernel, Op::Param(_)).op = Op::Param(Param::Captured(0));
        });
    }

    #[test]
    fn an_input_in_a_volume() {
        let kernel = compile(parse::function("level = input f32\n return level"), &options(Query::Fill));
        assert!(kernel.unwrap().verify().unwrap_err().ends_with("is not given"));
    }

    #[test]
    fn an_entry_without_results() {
        rejects(BRANCH, Query::Point, "the entry has the wrong number of results", |kernel| {
            entry(kernel).results.clear();
        });
    }
}

mod invariant_6_no_cycles {
    use super::*;

    #[test]
    fn a_space_inside_itself() {
        rejects(TABLE, Query::Fill, "a space comes before its parent", |kernel| {
            let space = SpaceId::from_u32(1);
            kernel.spaces[space].parent.as_mut().unwrap().0 = space;
        });
    }

    #[test]
    fn a_scan_that_runs_its_own_stage() {
        rejects(SCAN, Query::Point, "comes after the stage of its scan", |kernel| {
            kernel.scans[ScanId::from_u32(0)].stage = StageId::from_u32(0);
        });
    }

    #[test]
    fn a_curve_inside_itself() {
        rejects(SPLINE, Query::Point, "a curve comes before one that it uses", |kernel| {
            kernel.pool.splines[TreeId::from_u32(0)].curves[0].knots[0].value = KnotValue::Curve(0);
        });
    }
}

mod invariant_7_computed_where_needed {
    use super::*;

    #[test]
    fn a_reader_outside_the_guard_of_its_operand() {
        rejects(BRANCH, Query::Points, "an operand is not computed wherever it is needed", |kernel| {
            find!(kernel, Op::Unary(_)).guard = None;
        });
    }

    #[test]
    fn a_selection_without_its_waiver() {
        rejects(BRANCH, Query::Points, "an operand is not computed wherever it is needed", |kernel| {
            entry(kernel).waivers.clear();
        });
    }

    #[test]
    fn a_condition_under_its_own_guard() {
        rejects(BRANCH, Query::Points, "a condition is not computed wherever it is tested", |kernel| {
            find!(kernel, Op::Compare(_)).guard = Some(GuardId::from_u32(0));
        });
    }

    #[test]
    fn a_guarded_result() {
        rejects(BRANCH, Query::Points, "a result is not computed everywhere", |kernel| {
            find!(kernel, Op::Select).guard = Some(GuardId::from_u32(0));
        });
    }
}

mod invariant_8_depth {
    use super::*;

    #[test]
    fn guards_that_nest_too_deep() {
        rejects(BRANCH, Query::Points, "guards nest too deep", |kernel| {
            let guards = &mut entry(kernel).guards;
            let mut innermost = GuardId::from_u32(0);
            for _ in 0..Stage::MAX_CONDITIONS {
                innermost = guards.push(Guard { parent: Some(innermost), ..guards[innermost] });
            }
        });
    }

    #[test]
    fn a_spline_that_nests_too_deep() {
        let wrap = |kernel: &mut Kernel| {
            let tree = &mut kernel.pool.splines[TreeId::from_u32(0)];
            let mut outer = tree.curves[0].clone();
            outer.knots[0].value = KnotValue::Curve(tree.root());
            tree.curves.push(outer);
        };
        rejects(SPLINE, Query::Point, "spline0: nests too deep", |kernel| {
            (1..SplineTree::MAX_DEPTH).for_each(|_| wrap(kernel));
            assert_eq!(kernel.verify(), Ok(()));
            wrap(kernel);
        });
    }
}

#[test]
fn stages_by_cell_have_their_roles_and_one_lattice() {
    const SMOOTH: &str = "
        hills = noise x, y, z
        smooth = interpolate hills
        return smooth";
    rejects(SMOOTH, Query::Solid, "a stage by cell has the wrong role or results", |kernel| {
        let stages = kernel.by_cell.as_mut().unwrap();
        stages.bounds = stages.terms[0];
    });
    rejects(SMOOTH, Query::Solid, "the lattice does not suit cells", |kernel| {
        let corners = kernel.by_cell.as_ref().unwrap().corners;
        kernel.spaces[corners].parent.as_mut().unwrap().1.size[1] = 3;
    });
    rejects(SMOOTH, Query::Solid, "reads another space", |kernel| kernel.by_cell = None);
    rejects(SMOOTH, Query::Solid, "is not over cells", |kernel| {
        find!(kernel, Op::CellLow(_)).op = Op::Interpolate(TableId::from_u32(0));
    });
}

#[test]
fn under_a_filter_tables_are_computed_at_picks_alone() {
    const GROUND: &str = "
        hills = noise.falling x, y, z
        height = f32 y
        ground = sub hills, height
        smooth = interpolate ground
        return smooth";
    rejects(GROUND, Query::Heights, "a table has the wrong stage", |kernel| kernel.filter = None);
    rejects(GROUND, Query::Heights, "the filter has the wrong role or results", |kernel| {
        kernel.filter.as_mut().unwrap().in_doubt = kernel.entry;
    });
    rejects(GROUND, Query::Heights, "reads corners that may not be picked", |kernel| {
        find!(kernel, Op::Interpolate(_)).op = Op::TableBounds(TableId::from_u32(0));
    });
}

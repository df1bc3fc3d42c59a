//! Reads the small functions that the tests are written in.
//!
//! Each line is `name = operation operand, operand`, and the last is `return name, name`. An operand is an
//! earlier name, `x`, `y`, `z`, an `i32` such as `3`, an `f32` such as `3.0`, or `none` for no bits. Operations
//! are spelt as the IR prints them. [`Parser::operation`] has those that stand for more than one step.

use std::collections::HashMap;

use orogen_ir::{
    Axis, BinaryOp, BitsOp, CacheId, CacheKey, CacheShape, CallTarget, Callee, CompareOp, Corners, Curve,
    Dag, Descent, Expr, Function, HookId, HookMask, IntOp, Interpolation, Knot, KnotValue, Lattice, Layer,
    Octaves, Origin, SplineTree, Stack, Type, UnaryOp,
};

/// An `f32` function from its text.
pub fn function(text: &str) -> Function {
    let mut parser = Parser::default();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let mut words = line.split([' ', ',']).filter(|word| !word.is_empty());
        let name = words.next().unwrap();
        let words: Vec<&str> = words.collect();
        match words[..] {
            _ if name == "return" => {
                let results = parser.operands(&words);
                return Function { float: Type::F32, ..Function::new(parser.dag, results) };
            }
            ["=", operation, ref operands @ ..] => {
                let expr = parser.operation(name, operation, operands);
                parser.names.insert(name, expr);
            }
            _ => panic!("cannot read `{line}`"),
        }
    }
    panic!("the function has no `return`");
}

#[derive(Default)]
struct Parser<'a> {
    dag: Dag,
    names: HashMap<&'a str, Expr>,
}

impl Parser<'_> {
    fn operands(&mut self, words: &[&str]) -> Vec<Expr> {
        words.iter().map(|word| self.operand(word)).collect()
    }

    fn operand(&mut self, word: &str) -> Expr {
        if let Some(axis) = Axis::ALL.into_iter().find(|axis| axis.name() == word) {
            self.dag.coordinate(axis)
        } else if let Ok(integer) = word.parse() {
            self.dag.integer(integer)
        } else if let Ok(float) = word.parse() {
            self.dag.constant(Type::F32, float)
        } else if word == "none" {
            self.dag.no_bits()
        } else {
            *self.names.get(word).unwrap_or_else(|| panic!("`{word}` is not defined"))
        }
    }

    /// What the line that defines `name` stands for. Inputs, questions, noises and callees take that name.
    fn operation(&mut self, name: &str, operation: &str, words: &[&str]) -> Expr {
        match (operation, words) {
            ("input", [ty]) => {
                let input = self.dag.declare_input(name, type_named(ty));
                return self.dag.input(input);
            }
            ("ask", [ty, bits]) => {
                let ask = self.dag.declare_ask(name);
                let bits = self.operand(bits);
                return self.dag.ask(ask, type_named(ty), bits);
            }
            _ => {}
        }
        let origin = Origin::from_u32(0);
        let lattice = Lattice { size: [4, 8, 4], pins: [None; 3], interpolation: Interpolation::Accumulate };
        let corners = |input, cache| Corners { input, lattice, cache, origin };
        match (operation, &self.operands(words)[..]) {
            ("f32" | "f64", &[v]) => self.dag.convert(type_named(operation), v),
            ("not", &[mask]) => self.dag.not(mask),
            ("and", &[a, b]) => self.dag.and(a, b),
            ("or", &[a, b]) => self.dag.or(a, b),
            ("any", &[bits]) => self.dag.any(bits),
            ("ramp", &[start, threshold]) => self.dag.ramp(start, threshold),
            ("select", &[mask, then, otherwise]) => self.dag.select(mask, then, otherwise),
            ("branch", &[mask, then, otherwise]) => self.dag.branch(mask, then, otherwise),
            ("noise", &[x, y, z]) => self.noise(name, [x, y, z], &[0.25; 4]),
            ("noise.falling", &[x, y, z]) => self.noise(name, [x, y, z], &[0.75, 0.1875, 0.046875, 0.015625]),
            ("spline", &[coordinate]) => self.spline(coordinate),
            ("call", &[x, y, z]) => {
                let target = CallTarget::Hook(HookId(0));
                let callee = Callee { name: name.into(), target, inputs: 0, has_bounds: true };
                let callee = self.dag.pool.callees.push(callee);
                self.dag.call(callee, Type::F32, [x, y, z], &[])
            }
            ("cached", &[v, x, y, z]) => {
                let cache = self.cache(CacheShape::Position);
                self.dag.cached(cache, v, [x, y, z])
            }
            ("interpolate", &[v]) => self.dag.interpolate(corners(v, None)),
            ("interpolate", &[v, x, y, z]) => self.dag.interpolate_point(corners(v, None), [x, y, z]),
            ("interpolate.cached", &[v]) => {
                let cache = self.cache(CacheShape::Column);
                self.dag.interpolate(corners(v, Some(cache)))
            }
            ("scan", &[density, upper_bound]) => {
                self.dag.scan(Descent { density, lower_bound: -64, cell_height: 8, origin }, upper_bound)
            }
            (_, operands) => {
                self.arithmetic(operation, operands).unwrap_or_else(|| panic!("cannot read `{name}`"))
            }
        }
    }

    fn arithmetic(&mut self, name: &str, operands: &[Expr]) -> Option<Expr> {
        let dag = &mut self.dag;
        match *operands {
            [v] => UnaryOp::ALL.iter().find(|op| op.name() == name).map(|&op| dag.unary(op, v)),
            [a, b] => (BinaryOp::ALL.iter().find(|op| op.name() == name).map(|&op| dag.binary(op, a, b)))
                .or_else(|| IntOp::ALL.iter().find(|op| op.name() == name).map(|&op| dag.int(op, a, b)))
                .or_else(|| {
                    CompareOp::ALL.iter().find(|op| op.name() == name).map(|&op| dag.compare(op, a, b))
                })
                .or_else(|| BitsOp::ALL.iter().find(|op| op.name() == name).map(|&op| dag.bits(op, a, b))),
            _ => None,
        }
    }

    /// An octave for each weight. Those add up to 1, so the sum stays within about ±1.037.
    fn noise(&mut self, name: &str, at: [Expr; 3], weights: &[f64]) -> Expr {
        let layers = weights
            .iter()
            .enumerate()
            .map(|(octave, &weight)| Layer::new(octave, 1.0, weight, 1.0))
            .collect();
        let stack = self.dag.pool.stacks.push(Stack { name: name.into(), octaves: Octaves::Blended, layers });
        let at = at.map(|coordinate| self.dag.convert(Type::F64, coordinate));
        self.dag.noise(stack, Type::F32, at)
    }

    /// A smooth step from 0 to 1, as the coordinate goes from 0 to 1.
    fn spline(&mut self, coordinate: Expr) -> Expr {
        let knot = |location| Knot { location, derivative: 0.0, value: KnotValue::Constant(location) };
        let curve = Curve { coordinate: 0, knots: vec![knot(0.0), knot(1.0)], sorted: true };
        let tree = self.dag.pool.splines.push(SplineTree { curves: vec![curve] });
        self.dag.spline(tree, &[coordinate])
    }

    fn cache(&mut self, shape: CacheShape) -> CacheId {
        let caches = &mut self.dag.pool.caches;
        let function = Origin::from_u32(caches.len() as u32);
        caches.push(CacheKey { function, mode: 0, on_grid: false, hooks: HookMask::default(), shape })
    }
}

fn type_named(name: &str) -> Type {
    let types = [Type::F32, Type::F64, Type::I32, Type::Mask, Type::Bits];
    types.into_iter().find(|ty| ty.to_string() == name).unwrap_or_else(|| panic!("`{name}` is no type"))
}

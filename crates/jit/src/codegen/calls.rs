//! Calls. Small helpers and the commonest built-ins are generated in place.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use mexlab_lang::{
    Arguments, BinaryOp, Builtin, Collection, Expr, ExprKind, Function, FunctionId, Method, Node, Program, Stmt,
    StmtKind, UnaryOp,
};

use super::builder::MEMORY;
use super::exprs::are_plain;
use super::loops::builtin_call;
use super::variables::{self, Type};
use super::{Generator, Val};
use crate::routines::Routine;
use crate::runtime::{Context, DEEPEST, Kind, abi, call};

/// A helper is inlined if it has at most this many nodes, until the caller has taken in this many.
const SMALL_HELPER: usize = 150;
const SMALL_CALLER: usize = 1_000;

fn size(function: &Function) -> usize {
    let mut nodes = 1;
    function.body.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut |_| nodes += 1));
    nodes
}

fn is_generator(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Comprehension(it) if it.kind == Collection::Generator)
}

/// Whether it makes no difference in what order `items` is read and `other` is evaluated, or called if it is a function.
fn commute(program: &Program, items: &Expr, other: &Expr) -> bool {
    match &other.kind {
        ExprKind::None | ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Str(_) | ExprKind::Builtin(_) => true,
        ExprKind::Function(id) => {
            let inert = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Return(value) if !value.has_effects());
            !items.has_effects() && program.function(*id).body.iter().all(inert)
        }
        _ => !items.has_effects() && !other.has_effects() && program.callee(other).is_none(),
    }
}

impl<'a> Generator<'a, '_> {
    pub(super) fn call_expr(&mut self, callee: &'a Expr, arguments: &'a Arguments) -> Val {
        let plain = are_plain(&arguments.positional);
        if let ExprKind::Builtin(builtin) = callee.kind
            && plain
        {
            return self.builtin(builtin, arguments);
        }
        let function = self.expr(callee);
        if !plain {
            return self.apply(function, arguments);
        }
        let mut values = self.exprs(&arguments.positional);
        if arguments.keywords.is_empty()
            && let Some((id, defaults)) = self.resolved(callee, &function, values.len())
        {
            values.extend(defaults);
            return if self.is_inlinable(id, &function) {
                self.inline(id, values)
            } else {
                self.direct(id, function, values)
            };
        }
        values.insert(0, function);
        values.extend(self.keywords(arguments));
        self.call(abi::call_value, abi::call_word(0, arguments.keywords.len()), &values)
    }

    /// Names and values in turn.
    fn keywords(&mut self, arguments: &'a Arguments) -> Vec<Val> {
        arguments.keywords.iter().flat_map(|(name, value)| [self.text(name), self.expr(value)]).collect()
    }

    /// A call whose number of arguments is known only when it runs.
    fn apply(&mut self, function: Val, arguments: &'a Arguments) -> Val {
        let mut values = vec![function, self.tuple(&arguments.positional)];
        values.extend(self.keywords(arguments));
        self.call(abi::apply, 0, &values)
    }

    /// The ordinary function that is surely called, and the defaults that complete `count` arguments.
    fn resolved(&self, callee: &Expr, value: &Val, count: usize) -> Option<(FunctionId, Vec<Val>)> {
        let (id, defaults) = match value.known() {
            Some(closure) if closure.is(Kind::Closure) => (
                self.engine.function_of(closure).filter(|_| closure.get(call::CACHE).is(Kind::None))?.0,
                closure.get(call::DEFAULTS).values().get(count..)?.to_vec(),
            ),
            _ => (self.program.callee(callee)?, Vec::new()),
        };
        let function = self.program.function(id);
        let fits = count + defaults.len() == function.parameters.len()
            && defaults.iter().all(|default| !default.is(Kind::Unbound))
            && function.parameters[..count].iter().all(|parameter| !parameter.keyword_only);
        let ordinary = !function.generator && !function.cached && function.rest.is_none() && function.refusal.is_none();
        (fits && ordinary).then(|| (id, defaults.into_iter().map(Val::Known).collect()))
    }

    fn is_inlinable(&self, id: FunctionId, closure: &Val) -> bool {
        let function = self.program.function(id);
        // Inside the function itself, its variables are taken.
        let entered = self.root == Some(id) || self.inlined.iter().any(|(outer, _)| *outer == id);
        let has_room = self.inlined_size <= SMALL_CALLER && self.inlined.len() < 8;
        let is_own = closure.known().is_none_or(|closure| closure.size() == call::CAPTURES);
        let in_reach = || Routine::Function(function).captures(self.program).iter().all(|v| self.homes.contains_key(v));
        !entered && has_room && is_own && size(function) <= SMALL_HELPER && in_reach()
    }

    /// Calls the function's own code, without the runtime unless the recursion is too deep for the stack.
    fn direct(&mut self, id: FunctionId, closure: Val, arguments: Vec<Val>) -> Val {
        const DEPTH: usize = offset_of!(Context, depth);
        let words: Vec<_> = arguments.iter().chain([&closure]).map(|value| self.words(value)).collect();
        let steps = self.number(abi::CALL_STEPS + abi::LEVEL_STEPS);
        self.spend(steps);
        let (depth, floor) = (self.load(self.context, DEPTH), self.load(self.context, offset_of!(Context, floor)));
        let own = |this: &mut Self, escape| {
            let (shallow, here) = (
                this.compare_with(IntCC::UnsignedLessThan, depth, DEEPEST as i64),
                this.b.ins().get_stack_pointer(I64),
            );
            this.require(shallow, escape);
            let has_room = this.b.ins().icmp(IntCC::UnsignedGreaterThan, here, floor);
            this.require(has_room, escape);
            let place = this.number(this.tier.entry(id.0).as_ptr().expose_provenance() as i64);
            Val::Int(this.b.ins().atomic_load(I64, MEMORY, place))
        };
        let entry = self.either_way(own, |_| Val::int((abi::call_last as *const ()).expose_provenance() as i64));
        let (entry, deeper) = (self.words(&entry).1, self.b.ins().iadd_imm_s(depth, 1));
        self.b.ins().store(MEMORY, deeper, self.context, DEPTH as i32);
        let tag = self.call_address(entry, words[words.len() - 1].1, words);
        self.b.ins().store(MEMORY, depth, self.context, DEPTH as i32);
        self.calls += 1;
        self.result(tag)
    }

    fn inline(&mut self, id: FunctionId, arguments: Vec<Val>) -> Val {
        let (function, merge) = (self.program.function(id), self.merge());
        let (live, assigned, homes) = (self.live.len(), self.assigned.clone(), self.homes.clone());
        self.inlined.push((id, merge));
        self.inlined_size += size(function);
        self.enter_function(function, arguments, false);
        self.block(&function.body);
        let (_, mut merge) = self.inlined.pop().expect("it was pushed above");
        if self.assigned.unreachable {
            // No path comes here, but the block needs an end.
            self.b.ins().jump(self.exit, &[]);
        } else {
            self.bring(&mut merge, &Val::NONE);
        }
        self.live.truncate(live);
        (self.assigned, self.homes) = (assigned, homes);
        self.merged(merge)
    }

    /// `values` ends with `keywords` pairs of a name and a value.
    pub(super) fn call_builtin(&mut self, builtin: Builtin, values: &[Val], keywords: usize) -> Val {
        use Builtin::*;
        let ty = match builtin {
            Abs | Int | Pow | Round | Comb | Factorial | Gcd | Isqrt | Lcm | Perm => self.integer_type(),
            Len | Ord | BisectLeft | BisectRight => variables::Type::Int,
            Bool | Isinstance | Any | All => variables::Type::Bool,
            _ => variables::Type::Any,
        };
        // Those that run once for every move of many games have entries of their own.
        let entry = match (builtin, keywords) {
            (Gcd, 0) => abi::gcd,
            (Tuple, 0) => abi::tuple_of,
            (List, 0) => abi::list_of,
            (Sorted, 0) => abi::sorted,
            _ => abi::call_builtin,
        };
        self.call(entry, abi::call_word(builtin as u8, keywords), values).assume(ty)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'a Arguments) -> Val {
        use Builtin::*;
        let (given, bare) = (&arguments.positional[..], arguments.keywords.is_empty());
        // Whether `items` may be read before, after or between the other arguments and their calls.
        let others = |items: usize| {
            let keywords = arguments.keywords.iter().map(|(_, value)| value);
            given.iter().enumerate().filter(move |(i, _)| *i != items).map(|(_, other)| other).chain(keywords)
        };
        let program = self.program;
        let commutes = |items: usize| others(items).all(|other| commute(program, &given[items], other));
        match (builtin, given) {
            (Sum, [items, start @ ..]) if bare && commutes(0) => {
                return self.total(BinaryOp::Add, items, start.first());
            }
            (Prod, [items]) if bare => return self.total(BinaryOp::Mul, items, None),
            (Min | Max, [items])
                if is_generator(items)
                    && arguments.keywords.iter().all(|(name, _)| name == "default")
                    && commutes(0) =>
            {
                return self.extreme_of(builtin, items, arguments.keywords.first().map(|(_, default)| default));
            }
            (Counter, [items]) if is_generator(items) => return self.tally(items),
            (Any | All, [items]) => return self.any_or_all(items, builtin == Any),
            (Next, [items, default @ ..]) if is_generator(items) && commutes(0) => {
                return self.first(items, default.first());
            }
            (Tuple | List, [items]) if is_generator(items) => {
                let items = self.consumed(items);
                return if builtin == List { self.list_owning(items) } else { items };
            }
            (Set | Frozenset, [Expr { kind: ExprKind::Comprehension(it), .. }]) if it.kind == Collection::Generator => {
                return self.set_of(if builtin == Set { Kind::Set } else { Kind::Frozenset }, it);
            }
            _ => {}
        }
        let reads_all = match builtin {
            Sorted | Dict | Deque | Prod | Sum => Some(0),
            Min | Max if given.len() == 1 => Some(0),
            Reduce => Some(1),
            _ => None,
        };
        let reads_all = reads_all.filter(|&items| items < given.len() && commutes(items));
        let value = |(i, argument)| if reads_all == Some(i) { self.consumed(argument) } else { self.expr(argument) };
        let mut values: Vec<Val> = given.iter().enumerate().map(value).collect();
        match (builtin, &values[..]) {
            (Len, [value]) => self.len(value.clone()),
            (Abs, [value]) => self.abs(value.clone()),
            (Int, [value]) if bare && value.may_be_small() => {
                let quick = |this: &mut Self, escape| Val::Int(this.small_or(value, escape));
                self.either(quick, |this| this.call_builtin(Int, &values, 0))
            }
            (Bool, [value]) => {
                let negation = self.unary(UnaryOp::Not, value.clone());
                self.unary(UnaryOp::Not, negation)
            }
            (Divmod, [a, b]) => {
                let parts =
                    [BinaryOp::FloorDiv, BinaryOp::Mod].map(|op| self.binary(op, a.clone(), b.clone(), abi::binary));
                Val::Tuple(parts.into())
            }
            (Min | Max, [first, rest @ ..]) if bare && !rest.is_empty() => {
                rest.iter().fold(first.clone(), |best, other| self.extreme(builtin == Min, best, other.clone()))
            }
            _ => {
                values.extend(self.keywords(arguments));
                self.call_builtin(builtin, &values, arguments.keywords.len())
            }
        }
    }

    pub(super) fn method(&mut self, receiver: &'a Expr, method: Method, arguments: &'a Arguments) -> Val {
        // `bin(n).count("1")` is how most people count bits.
        if let (Some((Builtin::Bin, [number])), Method::Count) = (builtin_call(receiver), method)
            && matches!(&arguments.positional[..], [Expr { kind: ExprKind::Str(digit), .. }] if digit == "1")
        {
            static NOTHING: Arguments = Arguments { positional: Vec::new(), keywords: Vec::new() };
            return self.method(number, Method::BitCount, &NOTHING);
        }
        let receiver = self.expr(receiver);
        let mut values = vec![self.allocated(receiver)];
        if !are_plain(&arguments.positional) {
            values.insert(0, Val::int(method as i64));
            let bound = self.new_record(Kind::Method, &values);
            return self.apply(bound, arguments);
        }
        let value = |argument| if method == Method::Join { self.consumed(argument) } else { self.expr(argument) };
        values.extend(arguments.positional.iter().map(value));
        values.extend(self.keywords(arguments));
        let ty = match method {
            Method::BitLength | Method::BitCount | Method::Count | Method::Index | Method::Rindex => Type::Int,
            Method::Find | Method::Rfind => Type::Int,
            Method::Startswith | Method::Endswith => Type::Bool,
            _ => Type::Any,
        };
        let word = abi::call_word(method as u8, arguments.keywords.len());
        let general = |this: &mut Self| this.call(abi::call_method, word, &values).assume(ty);
        match method {
            Method::Append => {
                self.append(&values[0], values[1].clone());
                Val::NONE
            }
            Method::Pop if values.len() == 1 => self.either(|this, escape| this.pop(&values[0], escape), general),
            Method::Add | Method::Get | Method::Popleft => self.call(abi::common_method, method as i64, &values),
            Method::BitLength | Method::BitCount => {
                let quick = |this: &mut Self, escape| {
                    let n = this.small_or(&values[0], escape);
                    let size = this.b.ins().iabs(n);
                    let (zeros, all) = (this.b.ins().clz(size), this.number(64));
                    Val::Int(if method == Method::BitCount {
                        this.b.ins().popcnt(size)
                    } else {
                        this.b.ins().isub(all, zeros)
                    })
                };
                self.either(quick, general)
            }
            _ => general(self),
        }
    }
}

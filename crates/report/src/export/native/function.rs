//! Whole functions: signatures, features, the loop, the cases, and remembered results.

use mexlab_model::column;
use mexlab_model::law::{Binary, Driver, Expr, Function, Loop, Name, Type};

use super::any_expression;
use super::bounds::{Bounds, LONGEST, Shape, Slot};
use super::code::{Code, Form, braced};
use super::writer::Writer;
use crate::export::plan::{REQUIRED, Recursion, SPLICE, uses};
use crate::export::{comment, quoted};

/// The part of a function that its result depends on. Compilers warn about the rest.
fn pruned(function: &Function) -> Function {
    let mut function = function.clone();
    if let Some(repeat) = &mut function.repeat {
        let mut live = vec![false; repeat.state.len()];
        let hidden = |name: &Name| matches!(&repeat.driver, Driver::For(source) if source.names().contains(&name));
        while let Some(next) = (0..live.len()).find(|&i| {
            let name = &repeat.state[i].0;
            let in_step = repeat.step.iter().zip(&live).any(|(step, &live)| live && uses(step, name) && !hidden(name));
            let in_driver = live.contains(&true) && driver_parts(&repeat.driver).iter().any(|e| uses(e, name));
            !live[i] && (in_step || in_driver || uses(&function.body, name))
        }) {
            live[next] = true;
        }
        let (mut states, mut steps) = (live.iter(), live.iter());
        repeat.state.retain(|_| states.next() == Some(&true));
        repeat.step.retain(|_| steps.next() == Some(&true));
    }
    function.repeat.take_if(|repeat| repeat.state.is_empty());
    for index in (0..function.features.len()).rev() {
        let name = &function.features[index].name;
        if **name != *REQUIRED && !is_read(&function, index + 1, name) {
            function.features.remove(index);
        }
    }
    function
}

fn driver_parts(driver: &Driver) -> Vec<&Expr> {
    match driver {
        Driver::While(condition) => vec![condition],
        Driver::For(source) => source.sequences(),
    }
}

/// Whether anything from this feature on reads what the name means there.
fn is_read(function: &Function, from: usize, name: &Name) -> bool {
    for feature in &function.features[from..] {
        if uses(&feature.value, name) || feature.name == *name {
            return uses(&feature.value, name);
        }
    }
    let Some(repeat) = &function.repeat else { return uses(&function.body, name) };
    let is_bound = matches!(&repeat.driver, Driver::For(source) if source.names().contains(&name));
    let in_step = !is_bound && repeat.step.iter().any(|e| uses(e, name));
    let later = in_step || driver_parts(&repeat.driver).into_iter().chain([&function.body]).any(|e| uses(e, name));
    repeat.state.iter().any(|(_, first)| uses(first, name))
        || (later && repeat.state.iter().all(|(state, _)| state != name))
}

/// Whether the loop's state starts as this integer parameter and takes its name, so that one variable can be both.
fn changes_parameter(function: &Function, name: &Name) -> bool {
    let is_step = |((state, first), step): (&(Name, Expr), &Expr)| {
        state == name && *first == Expr::Var(name.clone()) && step != first
    };
    function.parameters.contains(&(name.clone(), Type::Int))
        && function.features.iter().all(|feature| feature.name != *name)
        && function.repeat.as_ref().is_some_and(|repeat| repeat.state.iter().zip(&repeat.step).any(is_step))
}

impl Writer<'_> {
    /// Every function that the law reaches.
    pub fn functions(&mut self) -> String {
        let all: Vec<Function> = self.law.functions().map(pruned).collect();
        let calls = |from: usize, to: usize| {
            any_expression(&all[from], |e| matches!(e, Expr::Call(name, _) if *name == all[to].name))
        };
        let mut reached = vec![all.len() - 1];
        while let Some(next) =
            (0..all.len()).find(|&to| !reached.contains(&to) && reached.iter().any(|&from| calls(from, to)))
        {
            reached.push(next);
        }
        // Callers are written first, as they tell the shapes of the parameters.
        let mut written: Vec<_> =
            reached.iter().map(|&index| (index, self.nested(|w| w.function(index, &all[index], &reached)).1)).collect();
        written.sort();
        if self.is_rust() {
            written.rotate_right(1);
        }
        let is_called_early =
            |index: usize| !self.is_rust() && reached.iter().any(|&from| from < index && calls(from, index));
        let prototypes = written
            .iter()
            .filter(|(index, _)| is_called_early(*index))
            .map(|(_, (signature, _))| format!("{signature};"));
        prototypes.chain(written.iter().map(|(_, (_, text))| text.clone())).collect::<Vec<_>>().join("\n\n")
    }

    /// The signature and the whole text.
    fn function(&mut self, index: usize, function: &Function, reached: &[usize]) -> (String, String) {
        let (name, is_main) = (self.taken[index].clone(), index == self.law.helpers.len());
        let recursion = self.plan.recursions.get(&function.name);
        let remembers = recursion.filter(|recursion| !matches!(recursion, Recursion::Plain));
        let afresh = if remembers.is_some() { self.fresh(&format!("{name}_afresh")) } else { name.clone() };
        let (mut parameters, mut declared) = (Vec::new(), Vec::new());
        for (place, (wanted, kind)) in function.parameters.iter().enumerate() {
            let shape = self.facts.get(&function.name, Slot::Parameter(place)).unwrap_or(Shape::of(kind, 0, 0));
            self.peak = self.peak.max(shape.bounds().magnitude());
            let form = if shape.is_seq() { Form::Slice } else { Form::Value };
            let code = Code::atom(self.fresh(wanted), shape).with_form(form);
            let text = match &code.text {
                name if !is_read(function, 0, wanted) => self.dialect.pick(format!("/* {name} */"), format!("_{name}")),
                name if self.is_rust() && changes_parameter(function, wanted) => format!("mut {name}"),
                name => name.clone(),
            };
            declared.push(self.parameter(&Code { text, ..code.clone() }));
            self.scope.push((wanted.clone(), code.clone()));
            parameters.push(code);
        }
        let returns = Shape::of(&function.returns, 0, 0);
        let (mut body, ()) = self.nested(|w| w.body(function, &returns));
        if let Some(Recursion::Plain) = recursion {
            body.insert(0, self.descent());
        }
        let forgets = |&&index: &&usize| {
            let recursion = self.law.helpers.get(index).and_then(|helper| self.plan.recursions.get(&helper.name));
            is_main && matches!(recursion, Some(Recursion::Remembered { is_lasting: false, .. }))
        };
        body.splice(0..0, reached.iter().filter(forgets).map(|&index| self.forgetting(&self.taken[index])));

        let signature = |name: &str, parameters: &[String]| {
            let (kind, parameters) = (self.type_name(&returns), parameters.join(", "));
            let visibility = if name == "law" { "pub " } else { "" };
            self.dialect
                .pick(format!("{kind} {name}({parameters})"), format!("{visibility}fn {name}({parameters}) -> {kind}"))
        };
        let meaning =
            if is_main && function.meaning.is_empty() { purpose(&self.law.target) } else { function.meaning.clone() };
        let opening: String =
            comment(self.dialect.pick("//", "///"), &meaning).iter().map(|line| format!("{line}\n")).collect();
        let outer = signature(&name, &parameters.iter().map(|code| self.parameter(code)).collect::<Vec<_>>());
        let inner = signature(&afresh, &declared);
        let Some(recursion) = remembers else { return (outer, format!("{opening}{inner} {}", braced(&body))) };
        let prototype = self.dialect.pick(format!("{inner};\n\n"), String::new());
        let (memory, asking) = self.remembering(recursion, [&name, &afresh], &parameters, &returns);
        let text =
            format!("{memory}\n\n{prototype}{opening}{outer} {}\n\n{inner} {}", braced(&[asking]), braced(&body));
        (outer, text)
    }

    fn parameter(&self, Code { text: name, shape, .. }: &Code) -> String {
        match (self.is_rust(), shape.is_seq()) {
            (false, false) => format!("{} {name}", self.type_name(shape)),
            (false, true) => format!("const {}& {name}", self.type_name(shape)),
            (true, false) => format!("{name}: {}", self.type_name(shape)),
            (true, true) => format!("{name}: &[{}]", self.type_name(&shape.item())),
        }
    }

    fn body(&mut self, function: &Function, returns: &Shape) {
        for feature in &function.features {
            if *feature.name == *REQUIRED {
                let (test, complaint) = (self.truth(&feature.value).text, quoted(&feature.meaning));
                self.lines.push(self.dialect.pick(
                    format!("require({test}, {complaint});"),
                    format!("assert!({test}, \"{{}}\", {complaint});"),
                ));
                self.assume(&feature.value);
                continue;
            }
            self.lines.extend(comment("//", &feature.meaning));
            let is_loop = matches!(feature.value, Expr::Each { .. } | Expr::Fold(..));
            let value = if is_loop {
                self.gathered(&feature.value, Some(&feature.name))
            } else {
                self.expression(&feature.value)
            };
            self.peak = self.peak.max(value.bounds().magnitude());
            let value = if is_loop && value.is_simple() { value } else { self.declare(&feature.name, value) };
            self.scope.push((feature.name.clone(), value));
        }
        if let Some(repeat) = &function.repeat {
            self.repeat(function, repeat);
        }
        self.give(&function.name, &function.body, returns, true);
    }

    /// Narrows the bounds of the variables that a passed test compares with constants.
    fn assume(&mut self, test: &Expr) {
        let Expr::Binary(op, left, right) = test else { return };
        if *op == Binary::And {
            return [left, right].into_iter().for_each(|part| self.assume(part));
        }
        let (Expr::Var(name), Some(limit)) = (&**left, right.as_i64().map(i128::from)) else { return };
        if let Some((_, Code { shape: Shape::Int(bounds), .. })) =
            self.scope.iter_mut().rfind(|(known, _)| known == name)
        {
            *bounds = match op {
                Binary::Ge => Bounds::new(bounds.low.max(limit), bounds.high),
                Binary::Le => Bounds::new(bounds.low, bounds.high.min(limit)),
                _ => *bounds,
            };
        }
    }

    fn repeat(&mut self, function: &Function, repeat: &Loop) {
        let firsts: Vec<Code> = repeat.state.iter().map(|(_, first)| self.expression(first)).collect();
        // The states that change: their places in the loop, and their variables.
        let mut moving = Vec::new();
        let mut bound = Vec::new();
        for (place, ((wanted, _), first)) in repeat.state.iter().zip(firsts).enumerate() {
            let shape = self.facts.observe(&function.name, Slot::State(place), &first.shape);
            let moves = repeat.step.get(place).is_some_and(|step| *step != Expr::Var(wanted.clone()));
            let name = if changes_parameter(function, wanted) {
                first.text
            } else {
                let name = self.fresh(wanted);
                self.lines.push(self.declaration(&name, self.converted(first, &shape), moves));
                name
            };
            let variable = Code::variable(name, shape);
            moving.extend(moves.then(|| (place, variable.clone())));
            bound.push((wanted.clone(), variable));
        }
        self.scope.extend(bound);

        let turn = |w: &mut Self| {
            let mut waiting = Vec::new();
            for (place, variable) in &moving {
                let (state, later) = (&repeat.state[*place].0, &repeat.step[place + 1..]);
                if let Expr::Call(name, arguments) = &repeat.step[*place]
                    && let (SPLICE, [_, from, to, items]) = (&**name, &arguments[..])
                {
                    w.splice(variable, [from, to, items], (&function.name, Slot::State(*place)));
                    continue;
                }
                let next = w.expression(&repeat.step[*place]);
                let shape = w.facts.observe(&function.name, Slot::State(*place), &next.shape);
                let next = w.converted(next, &shape);
                if later.iter().any(|step| uses(step, state)) {
                    waiting.push((variable, w.declare(&format!("next_{state}"), next).with_form(Form::Value)));
                } else {
                    w.assign(&variable.text, next);
                }
            }
            waiting.into_iter().for_each(|(variable, next)| w.assign(&variable.text, next));
        };
        match &repeat.driver {
            Driver::While(condition) => {
                let condition = self.nested(|w| w.truth(condition));
                self.block(&self.header("while", &self.delayed(condition)), turn);
            }
            Driver::For(source) => {
                let copy = repeat.state.iter().any(|(name, _)| source.sequences().iter().any(|e| uses(e, name)));
                self.walk(source, &repeat.step.iter().collect::<Vec<_>>(), copy, |w, _| turn(w));
            }
        }
    }

    fn splice(&mut self, list: &Code, [from, to, items]: [&Expr; 3], (function, slot): (&Name, Slot)) {
        let (from, to, items) = (self.integer(from), self.integer(to), self.expression(items));
        let shape = self.facts.observe(function, slot, &Shape::seq(items.shape.item(), LONGEST));
        let items = self.owned(self.converted(items, &shape));
        let arguments = [("from", from), ("to", to), ("items", items)].map(|(wanted, code)| {
            // Rust lends nothing else of a list that is lent to be changed.
            if self.is_rust() { self.declare(wanted, code).text } else { code.text }
        });
        self.lines.push(format!("splice({}{}, {});", self.dialect.pick("", "&mut "), list.text, arguments.join(", ")));
    }

    /// Statements that return the expression, one for each case.
    fn give(&mut self, function: &Name, expr: &Expr, returns: &Shape, is_last: bool) {
        match expr {
            Expr::If(condition, then, otherwise) => {
                let condition = self.truth(condition);
                self.block(&self.header("if", &condition), |w| w.give(function, then, returns, false));
                self.give(function, otherwise, returns, is_last);
            }
            Expr::Except { key, entries, otherwise } => {
                let (listed, value) = self.listed(key, entries);
                self.block(&self.header("if", &listed), |w| w.give_value(function, value, returns, false));
                self.give(function, otherwise, returns, is_last);
            }
            _ => {
                let value = if *returns == Shape::Bool { self.truth(expr) } else { self.expression(expr) };
                self.give_value(function, value, returns, is_last);
            }
        }
    }

    fn give_value(&mut self, function: &Name, value: Code, returns: &Shape, is_last: bool) {
        let value = self.owned(self.converted(value, returns));
        self.facts.observe(function, Slot::Result, &value.shape);
        self.lines.push(if is_last && self.is_rust() { value.text } else { format!("return {};", value.text) });
    }
}

fn purpose(target: &str) -> String {
    match target {
        column::SG => "The Sprague-Grundy value. The player to move loses just when it is 0.".into(),
        column::WIN => "Whether the player to move wins.".into(),
        column::DRAW => "Whether best play draws.".into(),
        column::SCORE => "The total of the player to move minus the other's, under best play.".into(),
        other => format!("The value of {other}."),
    }
}

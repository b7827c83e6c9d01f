//! Putting a law together from named features, helpers and the laws of sub-problems.

use mexlab_model::law::{Expr, Feature, Function, LAW, Law, Loop, Name};

use crate::problem::Problem;

/// A law without its body. Names are kept apart, and what the body does not use is left out.
#[derive(Clone, Debug)]
pub struct Draft {
    law: Law,
}

impl Draft {
    pub fn new(problem: &Problem) -> Draft {
        let parameters = problem.variables().map(|variable| (variable.name.clone(), variable.kind.clone())).collect();
        let main = Function::new(LAW, parameters, problem.target.kind.clone(), Expr::int(0));
        Draft { law: Law { modulus: problem.modulus.clone(), ..Law::new(&*problem.target.name, main) } }
    }

    /// `wish`, or that with a number, so that it names no parameter, feature or helper.
    pub fn fresh(&self, wish: &str) -> Name {
        let taken = |name: &str| {
            name == self.law.target
                || self.law.functions().any(|function| {
                    *function.name == *name || function.features.iter().any(|feature| *feature.name == *name)
                })
                || self.law.main.parameters.iter().any(|(parameter, _)| **parameter == *name)
        };
        let mut name = wish.to_string();
        for number in 2.. {
            if !taken(&name) {
                break;
            }
            name = format!("{wish}{number}");
        }
        name.into()
    }

    /// Names a value, which must be defined at every position, and gives the expression for that name.
    /// `meaning` completes `name = ...` in words; if it is empty the expression is shown.
    pub fn feature(&mut self, wish: &str, meaning: impl Into<String>, value: Expr) -> Expr {
        if let Some(same) = self.law.main.features.iter().find(|feature| feature.value == value) {
            return Expr::Var(same.name.clone());
        }
        let name = self.fresh(wish);
        self.law.main.features.push(Feature { name: name.clone(), meaning: meaning.into(), value });
        Expr::Var(name)
    }

    /// Adds a helper, and gives the name by which to call it. Its calls of itself follow a change of name.
    pub fn helper(&mut self, mut function: Function) -> Name {
        if self.law.helpers.contains(&function) {
            return function.name;
        }
        let (old, new) = (function.name.clone(), self.fresh(&function.name));
        rename_calls(&mut function, &old, &new);
        function.name = new.clone();
        self.law.helpers.push(function);
        new
    }

    /// Makes another law a helper, with the helpers that it needs, and gives the name by which to call it.
    pub fn adopt(&mut self, wish: &str, law: &Law) -> Name {
        let mut functions: Vec<Function> = law.functions().cloned().collect();
        // Calls first take names that nothing can have, so that one renaming cannot capture another.
        let marked = |name: &str| Name::from(format!("#{name}"));
        for function in &mut functions {
            law.functions().for_each(|callee| rename_calls(function, &callee.name, &marked(&callee.name)));
        }
        let start = self.law.helpers.len();
        let mut names = Vec::new();
        for mut function in functions {
            let new = self.fresh(if *function.name == *LAW { wish } else { &function.name });
            names.push((marked(&function.name), new.clone()));
            function.name = new;
            self.law.helpers.push(function);
        }
        for function in &mut self.law.helpers[start..] {
            names.iter().for_each(|(old, new)| rename_calls(function, old, new));
        }
        self.law.helpers[self.law.helpers.len() - 1].name.clone()
    }

    /// The value of another law at these arguments, one for each of its parameters: written in place
    /// if it is a plain formula, and otherwise a call of a new helper.
    pub fn embed(&mut self, law: &Law, arguments: &[Expr]) -> Expr {
        let main = &law.main;
        let bindings: Vec<_> = main.parameters.iter().map(|(name, _)| name.clone()).zip(arguments.to_vec()).collect();
        let binds_or_calls = main.body.any(&mut |e| matches!(e, Expr::Call(..) | Expr::Each { .. }));
        // A law that only calls one of its helpers needs no function of its own.
        if let (Expr::Call(..), None, []) = (&main.body, &main.repeat, &main.features[..])
            && !law.functions().any(|function| function.calls(LAW))
            && !main.body.any(&mut |e| matches!(e, Expr::Each { .. }))
        {
            self.adopt("f", law);
            let body = self.law.helpers.pop().map_or(main.body.clone(), |wrapper| wrapper.body);
            return body.substitute(&bindings);
        }
        if main.repeat.is_some() || !main.features.is_empty() || binds_or_calls {
            return Expr::call(self.adopt("f", law), arguments);
        }
        main.body.clone().substitute(&bindings)
    }

    /// Whether the law's features and helpers can become this one's, under their own names.
    pub fn can_merge(&self, law: &Law) -> bool {
        let main = &law.main;
        let state = main.repeat.iter().flat_map(|repeat| &repeat.state).map(|(name, _)| name);
        let state = state.filter(|name| main.parameters.iter().all(|(parameter, _)| parameter != *name));
        let mut names = main.features.iter().map(|f| &f.name).chain(law.helpers.iter().map(|h| &h.name)).chain(state);
        !law.functions().any(|function| function.calls(LAW)) && names.all(|name| self.fresh(name) == *name)
    }

    /// The law that is another law at these arguments: one function if it can be, with the arguments as features.
    pub fn compose(mut self, law: &Law, arguments: &[Expr]) -> Law {
        let parameters = law.main.parameters.iter().map(|(name, _)| name).zip(arguments);
        let named: Vec<_> = parameters.filter(|(name, argument)| **argument != Expr::Var((*name).clone())).collect();
        if !self.can_merge(law) || named.iter().any(|(name, _)| self.fresh(name) != **name) {
            let body = self.embed(law, arguments);
            return self.finish(body);
        }
        let feature = |(name, value): (&Name, &Expr)| Feature {
            name: name.clone(),
            meaning: String::new(),
            value: value.clone(),
        };
        self.law.main.features.extend(named.into_iter().map(feature).chain(law.main.features.iter().cloned()));
        self.law.main.repeat = law.main.repeat.clone();
        self.law.helpers.extend(law.helpers.iter().cloned());
        self.finish(law.main.body.clone())
    }

    /// Gives the law its loop, whose state the body may read.
    pub fn repeat(&mut self, repeat: Loop) {
        self.law.main.repeat = Some(repeat);
    }

    pub fn finish(&self, body: Expr) -> Law {
        let mut law = self.law.clone();
        law.main.body = body;
        drop_unused(&mut law);
        law
    }
}

pub fn rename_calls(function: &mut Function, old: &str, new: &Name) {
    function.meaning = function.meaning.replace(&format!("{old}("), &format!("{new}("));
    for expression in function.expressions_mut() {
        expression.rewrite(&mut |e| {
            if let Expr::Call(name, _) = e
                && **name == *old
            {
                *name = new.clone();
            }
        });
    }
}

/// Removes the features and helpers that nothing reads.
pub fn drop_unused(law: &mut Law) {
    for function in law.helpers.iter_mut().chain([&mut law.main]) {
        for index in (0..function.features.len()).rev() {
            let name = &function.features[index].name;
            if !function.expressions()[index + 1..].iter().any(|e| e.mentions(name)) {
                function.features.remove(index);
            }
        }
    }
    let mut needed = vec![false; law.helpers.len()];
    let mut callers = vec![&law.main];
    while let Some(caller) = callers.pop() {
        for (helper, needed) in law.helpers.iter().zip(&mut needed) {
            if !*needed && caller.calls(&helper.name) {
                *needed = true;
                callers.push(helper);
            }
        }
    }
    let mut needed = needed.into_iter();
    law.helpers.retain(|_| needed.next() == Some(true));
}

/// Goes on with a law whose body is yet to be given.
impl From<Law> for Draft {
    fn from(law: Law) -> Draft {
        Draft { law }
    }
}

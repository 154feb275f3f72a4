//! Values, which are terms with their bound variables filled in, and the contexts that fill them.
//!
//! Both are interned. A variable is nothing but a number and a type, so a value means the same
//! wherever it is met, and what is computed about it holds everywhere.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::level::table::{Level, Levels};
use crate::maps::{bytes_of, table};
use crate::term::Loose;
use crate::{ConstId, Context, NodeId, Term};

/// A value of one [`Checker`](crate::Checker), and meaningless to any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(std::num::NonZeroU32);

/// A binder's node, and the context around it.
pub(crate) type Closure = (NodeId, Context);

pub(crate) type Arguments = SmallVec<[Value; 16]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// A variable's number and its type.
    Var(u32, Value),
    Sort(Level),
    Const(ConstId, Levels),
    /// The function is a `Lam` or a `Let` only if evaluation is verbatim.
    App(Value, Value),
    Lam(Closure),
    Pi(Closure),
    /// The type and the body of a `let`. It occurs only applied to the `let`'s value.
    Let(Closure),
    /// The type of a `Lam`. Its codomain is inferred when it is given an argument.
    LamType(Closure),
    /// A function type whose codomain does not depend on the argument.
    Arrow(Value, Value),
    Proj(ConstId, u32, Value),
    /// A position in the table of numbers.
    Nat(u32),
    /// A position in the table of strings.
    Str(u32),
}

impl Form {
    pub fn is_pi(self) -> bool {
        matches!(self, Self::Pi(_) | Self::LamType(_) | Self::Arrow(..))
    }

    pub fn is_lam(self) -> bool {
        matches!(self, Self::Lam(_))
    }
}

/// What is remembered about a value once it has been computed.
#[derive(Clone, Copy)]
pub(crate) enum Memo {
    Type,
    /// The domain of a binder, or the result of unfolding the head of anything else.
    Opened,
    CheapCore,
    Core,
    Whnf,
}

struct Slot {
    form: Form,
    /// What is left when all arguments are taken away.
    head: Value,
    /// Every variable in the value, or in the type of one, has a number below this.
    rank: u32,
    /// A hash of all that stands outside binders.
    outline: u32,
    memos: [Option<Value>; 5],
}

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub term: &'a Term,
    pub levels: Levels,
    /// Whether the levels are substituted for the term's parameters, or only stand for them.
    pub is_instance: bool,
    /// The context in which no binder has been entered.
    pub root: Context,
}

#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub value: Value,
    /// The type that the binder states, if the value's own type may be written differently.
    pub ty: Option<Value>,
    outer: Context,
    /// A context further out, chosen so that any is reached in logarithmically many jumps.
    jump: Context,
    length: u32,
    frame: u32,
    /// The rank of the value and its stated type.
    rank: u32,
    /// The greatest rank here or further out.
    total_rank: u32,
}

pub(crate) struct ValueTable<'a> {
    slots: Vec<Slot>,
    applications: FxHashMap<(Value, Value), Value>,
    others: FxHashMap<Form, Value>,
    numbers: Vec<Rc<BigUint>>,
    /// Literals are chosen by the author, so these two tables use a hash that cannot be flooded.
    number_values: HashMap<Rc<BigUint>, Value>,
    string_values: HashMap<&'a str, Value>,
    strings: Vec<&'a str>,
    literal_bytes: usize,
    frames: Vec<Frame<'a>>,
    roots: FxHashMap<(*const Term, Levels, bool), Context>,
    bindings: Vec<Binding>,
    extended: FxHashMap<(Context, Value, Option<Value>), Context>,
}

impl Value {
    /// `Prop`. It also stands in for an argument that is not used, to save computing that.
    pub(crate) const PROP: Self = Self(std::num::NonZeroU32::MIN);

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<'a> ValueTable<'a> {
    pub fn new() -> Self {
        let mut values = Self {
            slots: Vec::with_capacity(1024),
            applications: table(),
            others: FxHashMap::default(),
            numbers: Vec::new(),
            number_values: HashMap::default(),
            strings: Vec::new(),
            string_values: HashMap::default(),
            literal_bytes: 0,
            frames: Vec::new(),
            roots: FxHashMap::default(),
            bindings: Vec::with_capacity(1024),
            extended: table(),
        };
        values.intern(Form::Sort(Level::ZERO));
        values
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
            + size_of_val(&self.bindings[..])
            + size_of_val(&self.frames[..])
            + bytes_of(&self.applications)
            + bytes_of(&self.others)
            + bytes_of(&self.roots)
            + bytes_of(&self.extended)
            + self.literal_bytes
    }

    pub fn count(&self) -> usize {
        self.slots.len()
    }

    pub fn form(&self, value: Value) -> Form {
        self.slots[value.index()].form
    }

    pub fn head(&self, value: Value) -> Value {
        self.slots[value.index()].head
    }

    pub fn head_constant(&self, value: Value) -> Option<(ConstId, Levels)> {
        match self.form(self.head(value)) {
            Form::Const(id, levels) => Some((id, levels)),
            _ => None,
        }
    }

    pub fn rank(&self, value: Value) -> u32 {
        self.slots[value.index()].rank
    }

    pub fn outline(&self, value: Value) -> u32 {
        self.slots[value.index()].outline
    }

    pub fn memo(&self, value: Value, memo: Memo) -> Option<Value> {
        self.slots[value.index()].memos[memo as usize]
    }

    pub fn remember(&mut self, value: Value, memo: Memo, result: Value) -> Value {
        self.slots[value.index()].memos[memo as usize] = Some(result);
        result
    }

    pub fn application(&mut self, function: Value, argument: Value) -> Value {
        let next = self.next();
        let value = *self.applications.entry((function, argument)).or_insert(next);
        if value == next {
            let rank = self.rank(function).max(self.rank(argument));
            let outline = hash((self.outline(function), self.outline(argument)));
            self.push(Form::App(function, argument), self.head(function), rank, outline);
        }
        value
    }

    /// Interns a form that is no application, closure or literal.
    pub fn intern(&mut self, form: Form) -> Value {
        let next = self.next();
        let value = *self.others.entry(form).or_insert(next);
        if value == next {
            let (rank, outline) = match form {
                Form::Var(number, _) => (number + 1, hash(form)),
                Form::Arrow(from, to) => (self.rank(from).max(self.rank(to)), 0),
                Form::Proj(_, field, of) => (self.rank(of), hash((field, self.outline(of), 0))),
                _ => (0, hash(form)),
            };
            self.push(form, next, rank, outline);
        }
        value
    }

    /// A variable of the given type that occurs in no value of rank `rank` or less.
    pub fn variable(&mut self, rank: u32, ty: Value) -> Value {
        self.intern(Form::Var(rank.max(self.rank(ty)), ty))
    }

    /// Adds a closure. Evaluation keeps its results, so it does not add one twice.
    pub fn closure(&mut self, form: Form, rank: u32) -> Value {
        self.push(form, self.next(), rank, u32::from(form.is_lam()))
    }

    pub fn number(&mut self, number: BigUint) -> Value {
        if let Some(&known) = self.number_values.get(&number) {
            return known;
        }
        self.literal_bytes += 96 + (number.bits() / 8) as usize;
        let (form, number) = (Form::Nat(self.numbers.len() as u32), Rc::new(number));
        let value = self.push(form, self.next(), 0, hash(form));
        self.numbers.push(number.clone());
        self.number_values.insert(number, value);
        value
    }

    pub fn as_number(&self, value: Value) -> Option<&Rc<BigUint>> {
        match self.form(value) {
            Form::Nat(position) => Some(&self.numbers[position as usize]),
            _ => None,
        }
    }

    pub fn string(&mut self, text: &'a str) -> Value {
        if let Some(&known) = self.string_values.get(text) {
            return known;
        }
        self.literal_bytes += 64;
        let form = Form::Str(self.strings.len() as u32);
        let value = self.push(form, self.next(), 0, hash(form));
        self.strings.push(text);
        self.string_values.insert(text, value);
        value
    }

    pub fn as_string(&self, value: Value) -> Option<&'a str> {
        match self.form(value) {
            Form::Str(position) => Some(self.strings[position as usize]),
            _ => None,
        }
    }

    fn next(&self) -> Value {
        Value(std::num::NonZeroU32::MIN.saturating_add(self.slots.len() as u32))
    }

    fn push(&mut self, form: Form, head: Value, rank: u32, outline: u32) -> Value {
        let value = self.next();
        self.slots.push(Slot { form, head, rank, outline, memos: [None; 5] });
        value
    }

    /// The outermost context of a term whose own parameters are `levels`.
    pub fn root(&mut self, term: &'a Term, levels: Levels) -> Context {
        self.root_of(term, levels, false)
    }

    /// The outermost context of a term of a constant that is used at `levels`.
    pub fn instance(&mut self, term: &'a Term, levels: Levels) -> Context {
        self.root_of(term, levels, true)
    }

    fn root_of(&mut self, term: &'a Term, levels: Levels, is_instance: bool) -> Context {
        let next = Context(self.bindings.len() as u32);
        let root = *self.roots.entry((term, levels, is_instance)).or_insert(next);
        if root == next {
            self.bindings.push(Binding {
                value: Value::PROP,
                ty: None,
                outer: root,
                jump: root,
                length: 0,
                frame: self.frames.len() as u32,
                rank: 0,
                total_rank: 0,
            });
            self.frames.push(Frame { term, levels, is_instance, root });
        }
        root
    }

    pub fn frame(&self, context: Context) -> Frame<'a> {
        self.frames[self.binding(context).frame as usize]
    }

    pub fn extend(&mut self, outer: Context, value: Value, ty: Option<Value>) -> Context {
        let next = Context(self.bindings.len() as u32);
        let context = *self.extended.entry((outer, value, ty)).or_insert(next);
        if context == next {
            let near = self.binding(outer);
            let middle = self.binding(near.jump);
            let is_even =
                near.length - middle.length == middle.length - self.binding(middle.jump).length;
            let rank = self.rank(value).max(ty.map_or(0, |ty| self.rank(ty)));
            self.bindings.push(Binding {
                value,
                ty,
                outer,
                jump: if is_even { middle.jump } else { outer },
                length: near.length + 1,
                frame: near.frame,
                rank,
                total_rank: rank.max(near.total_rank),
            });
        }
        context
    }

    pub fn lookup(&self, context: Context, index: u32) -> Result<&Binding> {
        Ok(self.binding(self.outward(context, index)?))
    }

    /// The context without the inner bindings that a node does not use. The node has one value and
    /// one type in all contexts that agree on this.
    pub fn relevant(&self, context: Context, loose: Loose) -> Result<Context> {
        if loose.bound == 0 {
            return Ok(self.frame(context).root);
        }
        self.outward(context, loose.mask.trailing_zeros())
    }

    pub fn total_rank(&self, context: Context) -> u32 {
        self.binding(context).total_rank
    }

    /// The greatest rank among the bindings that a node uses.
    pub fn rank_in(&self, context: Context, loose: Loose) -> u32 {
        let (mut binding, mut mask, mut rank) = (self.binding(context), loose.mask, 0);
        for _ in 0..loose.bound.min(64) {
            if binding.total_rank <= rank {
                return rank;
            }
            if mask & 1 == 1 {
                rank = rank.max(binding.rank);
            }
            (binding, mask) = (self.binding(binding.outer), mask >> 1);
        }
        if loose.bound > 64 { rank.max(binding.total_rank) } else { rank }
    }

    /// The context whose innermost binding is the one with the given de Bruijn index.
    fn outward(&self, mut context: Context, index: u32) -> Result<Context> {
        let mut binding = self.binding(context);
        if index >= binding.length {
            return Err(Error::LooseVariable);
        }
        let length = binding.length - index;
        while binding.length > length {
            let is_short_of_it = self.binding(binding.jump).length >= length;
            context = if is_short_of_it { binding.jump } else { binding.outer };
            binding = self.binding(context);
        }
        Ok(context)
    }

    fn binding(&self, context: Context) -> &Binding {
        &self.bindings[context.0 as usize]
    }
}

fn hash(of: impl std::hash::Hash) -> u32 {
    FxBuildHasher.hash_one(of) as u32
}

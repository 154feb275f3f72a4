//! From Lean's `ConstantInfo` objects to the kernel's constants.

use proofgraph_kernel::{
    ConstId, Constant, Constructor, Hint, Inductive, Kind, Primitive, Recursor, Rule, Term,
};

use crate::Name;
use crate::error::{Fault, Result};
use crate::name::Universes;
use crate::object::{Field, Object};
use crate::term::{Annotations, Resolve, read_annotated, read_term};

const AXIOM: u8 = 0;
const DEFINITION: u8 = 1;
const THEOREM: u8 = 2;
const OPAQUE: u8 = 3;
const QUOTIENT: u8 = 4;
const INDUCTIVE: u8 = 5;
const CONSTRUCTOR: u8 = 6;
const RECURSOR: u8 = 7;

/// A constant with the names in it, which a fingerprint needs and a kernel does not.
#[derive(Debug)]
pub struct Written {
    pub universes: Vec<Name>,
    /// For a definition, all that were defined together with it, itself included.
    pub group: Vec<Name>,
    pub ty: (Term, Annotations),
    /// Missing if it has none, or if that was not asked for.
    pub value: Option<(Term, Annotations)>,
}

/// A stored constant whose terms have not been read.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a> {
    kind: u8,
    /// What is particular to the kind, such as a `DefinitionVal`.
    details: Object<'a>,
    /// The name, the universe parameters and the type.
    header: Object<'a>,
}

impl<'a> Stored<'a> {
    pub fn new(info: Object<'a>) -> Result<Self> {
        let details = info.field(0)?.object()?;
        // Older inductive types do not store how many types they are nested in.
        let is_known = matches!(
            (info.tag, details.fields),
            (AXIOM | QUOTIENT, 1)
                | (DEFINITION, 4)
                | (THEOREM | OPAQUE, 3)
                | (INDUCTIVE, 5 | 6)
                | (CONSTRUCTOR, 5)
                | (RECURSOR, 7)
        );
        if !is_known || info.fields != 1 || details.tag != 0 {
            return Err(info.damaged("a constant"));
        }
        Ok(Self { kind: info.tag, details, header: details.field(0)?.expect(0, 3, "a constant")? })
    }

    pub fn name(self) -> Result<Field<'a>> {
        self.header.field(0)
    }

    pub fn is_theorem(self) -> bool {
        self.kind == THEOREM
    }

    pub fn is_recursor(self) -> bool {
        self.kind == RECURSOR
    }

    fn universes(self) -> Result<Universes> {
        let mut universes = Universes::default();
        for (position, name) in (0..).zip(self.header.field(1)?.list(Field::name)?) {
            if universes.insert(name.clone(), position).is_some() {
                return Err(Fault::BadUniverse(name.into()));
            }
        }
        Ok(universes)
    }

    pub fn value(self, resolve: Resolve) -> Result<Option<Term>> {
        if !matches!(self.kind, DEFINITION | THEOREM | OPAQUE) {
            return Ok(None);
        }
        read_term(self.details.field(1)?, &self.universes()?, resolve).map(Some)
    }

    pub fn written(self, resolve: Resolve, with_value: bool) -> Result<Written> {
        let universes = self.universes()?;
        let read = |root| -> Result<_> {
            let mut annotations = Annotations::default();
            Ok((read_annotated(root, &universes, resolve, Some(&mut annotations))?, annotations))
        };
        let has_value = with_value && matches!(self.kind, DEFINITION | THEOREM | OPAQUE);
        Ok(Written {
            universes: self.header.field(1)?.list(Field::name)?,
            group: match self.kind {
                DEFINITION => self.details.field(3)?.list(Field::name)?,
                _ => Vec::new(),
            },
            ty: read(self.header.field(2)?)?,
            value: has_value.then(|| read(self.details.field(1)?)).transpose()?,
        })
    }

    /// Whether it is neither `unsafe` nor `partial`.
    pub fn is_safe(self) -> Result<bool> {
        Ok(match self.kind {
            THEOREM | QUOTIENT => true,
            DEFINITION => self.details.byte(0, 3)? == 1,
            INDUCTIVE | RECURSOR => !self.details.flag(1)?,
            _ => !self.details.flag(0)?,
        })
    }

    /// `own` finds a constant of the same module, which is where a type's recursors are.
    pub fn constant(
        self,
        resolve: Resolve,
        own: &dyn Fn(&Name) -> Option<ConstId>,
    ) -> Result<Constant> {
        let (details, universes) = (self.details, self.universes()?);
        let universe_ranks = crate::name::ranks(&universes);
        let count = |position| details.field(position)?.count();
        let constants = |position| details.field(position)?.list(resolve);
        let kind = match self.kind {
            AXIOM => Kind::Axiom,
            DEFINITION => Kind::Definition(hint(details.field(2)?)?),
            THEOREM => Kind::Theorem,
            OPAQUE => Kind::Opaque,
            QUOTIENT => {
                use Primitive::{Quot, QuotInd, QuotLift, QuotMk};
                let role = [Quot, QuotMk, QuotLift, QuotInd][usize::from(details.byte(0, 4)?)];
                Kind::Quotient(role)
            }
            INDUCTIVE => {
                let inductive = Inductive {
                    params: count(1)?,
                    indices: count(2)?,
                    block: constants(3)?,
                    constructors: constants(4)?,
                    recursors: recursors(&details.field(3)?.list(Field::name)?, own),
                    recursive: details.flag(0)?,
                };
                Kind::Inductive(inductive)
            }
            CONSTRUCTOR => {
                let constructor = Constructor {
                    inductive: resolve(details.field(1)?)?,
                    position: count(2)?,
                    params: count(3)?,
                    fields: count(4)?,
                };
                Kind::Constructor(constructor)
            }
            _ => {
                let rules = details.field(6)?.list(|rule| {
                    let rule = rule.expect(0, 3, "a recursor's rule")?;
                    Ok(Rule {
                        constructor: resolve(rule.field(0)?)?,
                        fields: rule.field(1)?.count()?,
                        value: read_term(rule.field(2)?, &universes, resolve)?,
                    })
                })?;
                let recursor = Recursor {
                    block: constants(1)?,
                    params: count(2)?,
                    indices: count(3)?,
                    motives: count(4)?,
                    minors: count(5)?,
                    rules,
                    k: details.flag(0)?,
                };
                Kind::Recursor(recursor)
            }
        };
        let ty = read_term(self.header.field(2)?, &universes, resolve)?;
        let safe = self.is_safe()?;
        Ok(Constant { universes: universes.len() as u32, universe_ranks, ty, kind, safe })
    }
}

/// Each type has a recursor `rec`. Those for nested types are `rec_1`, `rec_2`, … of the first.
fn recursors(block: &[Name], own: &dyn Fn(&Name) -> Option<ConstId>) -> Vec<ConstId> {
    let nested = (1u32..).map_while(|number| own(&block.first()?.child(format!("rec_{number}"))));
    block.iter().filter_map(|ty| own(&ty.child("rec"))).chain(nested).collect()
}

fn hint(field: Field) -> Result<Hint> {
    match field.small() {
        Some(0) => Ok(Hint::Opaque),
        Some(1) => Ok(Hint::Abbreviation),
        _ => {
            let object = field.expect(2, 0, "a definition's height")?;
            let [a, b, c, d, ..] = object.scalars()?.ok_or_else(|| object.damaged("a height"))?;
            Ok(Hint::Regular(u32::from_le_bytes([a, b, c, d])))
        }
    }
}

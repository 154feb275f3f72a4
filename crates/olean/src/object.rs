//! Lean's objects, as `lean.h` lays them out: constructors, arrays, strings and numbers.

use proofgraph_kernel::BigUint;

use crate::error::{Fault, Result};
use crate::image::{Bignums, Image, Place};
use crate::{Component, Name};

const LAST_CONSTRUCTOR: u8 = 243;
const ARRAY: u8 = 246;
const SCALAR_ARRAY: u8 = 248;
const STRING: u8 = 249;
const BIGNUM: u8 = 250;
const THUNK: u8 = 251;
const TASK: u8 = 252;

const LONGEST_NAME: usize = 1 << 14;
const LONGEST_LIST: usize = 1 << 12;

/// A field of an object, which holds a small number or points to another object.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    image: &'a Image,
    /// The object that has the field.
    owner: Place,
    word: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    image: &'a Image,
    pub place: Place,
    pub tag: u8,
    /// The number of fields of a constructor.
    pub fields: u8,
    /// The size of a constructor in bytes, with its header and its scalars.
    size: u16,
}

impl<'a> Object<'a> {
    #[inline]
    pub fn at(image: &'a Image, place: Place) -> Result<Self> {
        let [.., low, high, fields, tag] = image.word(place)?.to_le_bytes();
        Ok(Self { image, place, tag, fields, size: u16::from_le_bytes([low, high]) })
    }

    pub fn damaged(self, expected: &'static str) -> Fault {
        self.image.damaged(self.place, expected)
    }

    #[inline]
    fn word(self, position: u64) -> Result<Field<'a>> {
        let word = self.image.word(self.place.plus(8 + 8 * position))?;
        Ok(Field { image: self.image, owner: self.place, word })
    }

    #[inline]
    pub fn field(self, position: u8) -> Result<Field<'a>> {
        if position >= self.fields {
            return Err(self.damaged("an object with more fields"));
        }
        self.word(position.into())
    }

    /// The first eight bytes of the scalars that follow the fields, if there are any.
    pub fn scalars(self) -> Result<Option<[u8; 8]>> {
        if self.size <= 8 + 8 * u16::from(self.fields) {
            return Ok(None);
        }
        Ok(Some(self.word(self.fields.into())?.word.to_le_bytes()))
    }

    /// A one-byte scalar that is below `bound`.
    pub fn byte(self, position: usize, bound: u8) -> Result<u8> {
        let word = u64::from(self.fields) + position as u64 / 8;
        if u64::from(self.size) > 8 + 8 * word {
            let byte = self.word(word)?.word.to_le_bytes()[position % 8];
            if byte < bound {
                return Ok(byte);
            }
        }
        Err(self.damaged("an object with a flag"))
    }

    pub fn flag(self, position: usize) -> Result<bool> {
        Ok(self.byte(position, 2)? == 1)
    }

    fn bignum(self) -> Result<BigUint> {
        let first = self.word(0)?.word;
        let (is_negative, digits, width, pointer) = match self.image.bignums {
            // The allocated and the used number of limbs, the latter with the sign; the limbs.
            Bignums::Gmp => (first >> 63 == 1, first >> 32, 8, self.word(1)?),
            // The sign; the number of digits; the digits.
            Bignums::Portable => (first & 0xff != 0, self.word(1)?.word, 4, self.word(2)?),
        };
        let place = self.image.locate(pointer.word).filter(|_| !is_negative);
        let place = place.ok_or_else(|| self.damaged("a natural number"))?;
        let number =
            BigUint::from_bytes_le(&self.image.bytes(place, digits.saturating_mul(width))?);
        // Lean compares numbers on the assumption that each has one form.
        let is_canonical = number.bits() > 63 && number.bits().div_ceil(8 * width) == digits;
        if is_canonical { Ok(number) } else { Err(self.damaged("a number in its shortest form")) }
    }
}

impl<'a> Field<'a> {
    /// A small number, or the position of a constructor that has no fields.
    pub fn small(self) -> Option<u64> {
        (self.word & 1 == 1).then_some(self.word >> 1)
    }

    #[inline]
    pub fn place(self) -> Result<Place> {
        let place = self.image.locate(self.word).filter(|&place| place < self.owner);
        place.ok_or_else(|| self.image.damaged(self.owner, "a pointer to an earlier object"))
    }

    #[inline]
    pub fn object(self) -> Result<Object<'a>> {
        Object::at(self.image, self.place()?)
    }

    /// An object that must have the given tag and number of fields.
    pub fn expect(self, tag: u8, fields: u8, expected: &'static str) -> Result<Object<'a>> {
        let object = self.object()?;
        if (object.tag, object.fields) == (tag, fields) {
            Ok(object)
        } else {
            Err(object.damaged(expected))
        }
    }

    /// A count or an index.
    pub fn count(self) -> Result<u32> {
        let count = self.small().and_then(|small| u32::try_from(small).ok());
        count.ok_or_else(|| self.image.damaged(self.owner, "a small number"))
    }

    pub fn number(self) -> Result<BigUint> {
        match self.small() {
            Some(small) => Ok(small.into()),
            None => self.expect(BIGNUM, 0, "a number")?.bignum(),
        }
    }

    pub fn string(self) -> Result<String> {
        let object = self.expect(STRING, 0, "a string")?;
        let mut bytes = self.image.bytes(object.place.plus(32), object.word(0)?.word)?;
        let is_terminated = bytes.pop() == Some(0);
        let text = String::from_utf8(bytes).ok().filter(|_| is_terminated);
        text.ok_or_else(|| object.damaged("a string in UTF-8"))
    }

    pub fn array(self) -> Result<Vec<Field<'a>>> {
        let object = self.expect(ARRAY, 0, "an array")?;
        let length = object.word(0)?.word;
        self.image.require_room(object.place.plus(24), length.saturating_mul(8))?;
        (0..length).map(|position| object.word(2 + position)).collect()
    }

    /// The fields and the other data of an object of any kind.
    pub fn contents(self) -> Result<(Vec<Field<'a>>, Vec<u8>)> {
        let object = self.object()?;
        let bytes = |start, length| self.image.bytes(object.place.plus(start), length);
        Ok(match object.tag {
            ..=LAST_CONSTRUCTOR => {
                let fields =
                    (0..object.fields).map(|at| object.field(at)).collect::<Result<_>>()?;
                let start = 8 + 8 * u64::from(object.fields);
                (fields, bytes(start, u64::from(object.size).saturating_sub(start))?)
            }
            ARRAY => (self.array()?, Vec::new()),
            // The header has the size of an element where a constructor's has its number of fields.
            SCALAR_ARRAY => {
                (Vec::new(), bytes(24, object.word(0)?.word.saturating_mul(object.fields.into()))?)
            }
            STRING => (Vec::new(), self.string()?.into()),
            BIGNUM => (Vec::new(), self.number()?.to_bytes_le()),
            THUNK | TASK => (vec![object.word(0)?], Vec::new()),
            _ => return Err(object.damaged("an object that can be stored")),
        })
    }

    pub fn list<T>(mut self, mut read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.small() != Some(0) {
            if items.len() == LONGEST_LIST {
                return Err(Fault::TooLarge("a list"));
            }
            let cell = self.expect(1, 2, "a list")?;
            items.push(read(cell.field(0)?)?);
            self = cell.field(1)?;
        }
        Ok(items)
    }

    pub fn name(mut self) -> Result<Name> {
        let (mut components, mut length) = (Vec::new(), 0);
        while self.small() != Some(0) {
            let object = self.object()?;
            let component = match (object.tag, object.fields) {
                (1, 2) => Component::Text(object.field(1)?.string()?),
                (2, 2) => Component::Number(object.field(1)?.number()?),
                _ => return Err(object.damaged("a name")),
            };
            length += 8 + match &component {
                Component::Text(text) => text.len(),
                Component::Number(number) => number.bits() as usize,
            };
            if length > LONGEST_NAME {
                return Err(Fault::TooLarge("a name"));
            }
            components.push(component);
            self = object.field(0)?;
        }
        components.reverse();
        Ok(Name(components))
    }

    /// Equal for two fields of one module that hold the same object or number.
    pub fn identity(self) -> u64 {
        self.word
    }
}

import Lean

/-!
# Names that cannot be mistaken

Lean tells apart names that a reader cannot: `a` and its Cyrillic twin, or `«2 + 2 = 5»` and the
formula. Before anything is printed, bound variables with such names are renamed, and the odd
characters in a constant's name or in a string are written as escapes.
-/

namespace Auditor.Printer
open Lean

/-- Is it a character of identifiers that looks like no other one? -/
def isPlainChar (c : Char) : Bool :=
  let within (first last : Nat) := first ≤ c.toNat && c.toNat ≤ last
  c.isAlphanum || "_'!?ΓΔΘΛΞΦΨΩϑϕϵℏℑℜℂℋℍℐℒℓℕ℘ℙℚℛℝℤℬℰℱℳℵäöüÄÖÜßáàâçéèêëíîïñóôőúûčřšžČÉŁł".contains c ||
    within 0x3b1 0x3c9 && c != 'ο' ||  -- Greek small letters, but for omicron
    within 0x2080 0x2089 || within 0x2090 0x209c || within 0x1d62 0x1d65 || c == 'ⱼ' ||  -- subscripts
    within 0x1d49c 0x1d56b  -- script, Fraktur and double-struck letters

def hex (c : Char) : String := (Nat.toDigits 16 c.toNat).foldl (·.push ·) ""

/-- The name of a constant with each odd character as an escape. -/
def escapeName : Name → Name
  | .anonymous => .anonymous
  | .num p n => .str (escapeName p) (toString n)
  | .str p s => .str (escapeName p) <| String.join <| s.toList.map fun c =>
    if isPlainChar c || c == '-' then c.toString else s!"\\u\{{hex c}}"

/-- The name itself if it is one plain word, and else `other`. -/
def plainName (other : Name) (name : Name) : Name :=
  match name.eraseMacroScopes with
  | .str .anonymous s =>
    if s.toList.all isPlainChar && s.toList.head?.any isIdFirst && s != "_" && s != "_root_" then name
    else other
  | _ => other

/-- Gives plain names to the binders of a term, and other names to its constants. -/
partial def renameAll (constant : Name → Name) (e : Expr) : Expr :=
  let binder := plainName `x
  let rename := renameAll constant
  e.replace fun
    | .const name us => some (.const (constant name) us)
    | .proj name index e => some (.proj (constant name) index (rename e))
    | .lam name type body info =>
      if binder name == name then none else some (.lam `x (rename type) (rename body) info)
    | .forallE name type body info =>
      if binder name == name then none else some (.forallE `x (rename type) (rename body) info)
    | .letE name type value body nondep => if binder name == name then none
      else some (.letE `x (rename type) (rename value) (rename body) nondep)
    | _ => none

/-- Has a bound variable or a string in it a character that is neither ASCII nor plain? -/
def hasOddCharacter (e : Expr) : Bool :=
  let isOdd (text : String) := text.toList.any fun c => c.toNat ≥ 0x7f && !isPlainChar c
  Option.isSome <| e.find? fun
    | .lam name .. | .forallE name .. | .letE name .. => isOdd (name.eraseMacroScopes.toString false)
    | .lit (.strVal text) => isOdd text
    | _ => false

/-- Universe parameters under names that are plain and distinct. -/
def plainUniverses (names : List Name) : List Name :=
  if names.all fun name => !name.hasMacroScopes && plainName .anonymous name == name then names
  else (List.range names.length).map fun index => .mkSimple s!"u_{index + 1}"

/-- Writes the odd characters of string and character literals as escapes. Lean has none for
characters beyond the first plane. -/
def escapeLiterals (stx : Syntax) : CoreM Syntax := stx.replaceM fun
  | .node info kind #[.atom atomInfo text] => do
    unless kind == strLitKind || kind == charLitKind do return none
    let parts ← text.toList.mapM fun c => do
      if 0x20 ≤ c.toNat && c.toNat < 0x7f || isPlainChar c then return c.toString
      if c.toNat > 0xffff then throwError "it has the character U+{hex c} in a literal"
      return "\\u" ++ "".pushn '0' (4 - (hex c).length) ++ hex c
    return some (.node info kind #[.atom atomInfo (String.join parts)])
  | _ => return none

end Auditor.Printer

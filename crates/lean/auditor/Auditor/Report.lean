import Auditor.Flow
import Auditor.Format1.Meaning
import Auditor.Meaning
import Auditor.Replay

/-!
# The report on one module

Direct facts only: what each declaration and each mark uses and means, and what the kernel said.
The caller joins them over the whole graph. `audit/facts.rs` reads this format.
-/

namespace Auditor
open Lean Meta

def nameShown (name : Name) : String := (privateToUserName name).toString

structure Subject where
  world : World
  own : Nat

namespace Subject
variable (subject : Subject)

def entry? (name : Name) : Option Entry :=
  if subject.world.init.contains name then none
  else (subject.world.resolve subject.own name).filter (·.module.isSome)

def reference (entry : Entry) : Json :=
  toJson (subject.world.describe entry.module, toString (subject.world.blockOf entry))

def isProject (name : Name) : Bool := (subject.entry? name).isSome

def references (names : Array Name) : Array Json :=
  names.filterMap subject.entry? |>.map subject.reference

/-- A meaning in both lock formats. `scope` has the number of each local. -/
def meaningJson (meaning : Meaning) (old : Format1.Meaning) (scope : Array (Nat × Expr) := #[]) :
    Json :=
  let origins := meaning.pinned.filterMap fun name => do
    return (nameText name, toString (← (← subject.world.resolve none name).dependency))
  let locals := meaning.locals.filterMap fun id => (scope.find? (·.2.isFVarOf id)).map (·.1)
  json% { text: $meaning.text, uses: $(subject.references meaning.constants), origins: $origins,
    locals: $locals, spelling: $meaning.spelling,
    format_1: { text: $old.text, uses: $(subject.references old.constants) } }

/-- The meaning of some terms whose free variables are in `scope`. -/
def termsJson (universes : List Name) (heading : String) (terms : Array Expr)
    (scope : Array (Nat × Expr) := #[]) : MetaM Json := do
  let isProject := subject.isProject
  let variables ← (scope.map (·.2)).filterM fun x => do return !(← isProp (← inferType x))
  return subject.meaningJson (← meaningOf { isProject, universes } [heading] terms)
    (← Format1.meaningOf { isProject, universes, variables } heading terms) scope

/-- `trusted` collects the trusted constants that are used, for the caller to walk. -/
def basisJson (basis : Basis) (trusted : IO.Ref NameSet) : IO Json := do
  let (project, others) := basis.constants.toArray.partition (subject.entry? · |>.isSome)
  let others := others.filter (· != ``sorryAx)
  trusted.modify (others.foldl (·.insert ·))
  return json% {
    uses: $(project.filterMap subject.entry? |>.map subject.reference),
    trusted: $(others.map toString), sites: $basis.sites,
    gap: $(basis.constants.contains ``sorryAx), synthetic: $basis.synthetic,
    hypothesis: $basis.hypothesis }

/-- The class and the heads of its arguments, if a definition could be an instance that is about
something of the project's own. Two instances of one shape compete for the same symbols. -/
def instanceShape? (info : ConstantInfo) : Option Json := do
  let .defnInfo { type, .. } := info | none
  let conclusion := type.getForallBody.consumeMData
  let heads := #[conclusion.getAppFn] ++ conclusion.getAppArgs.map (·.consumeMData.getAppFn)
  let about := heads.filterMap (·.constName? >>= subject.entry?) |>.filter (!·.info.hints.isAbbrev)
  guard (conclusion.isApp && !about.isEmpty)
  let texts := heads.map fun
    | .const name _ => nameText name
    | .lit (.natVal n) => toString n
    | _ => "_"
  return json% { heads: $(" ".intercalate texts.toList), about: $(about.map subject.reference) }

/-- What importers can rely on. -/
def faceJson (block : Block) : MetaM Json := do
  let first ← getConstInfo block.name
  -- Nothing outside the module has a reason to mention the theorems that tactics make.
  if first.isTheorem && first.name.isInternal then return .null
  let meaning := subject.meaningJson (← blockMeaning subject.isProject first)
    (← Format1.blockMeaning subject.isProject block.members)
  let types := (block.members.filter (·.isInductive)).map (toString ·.name)
  return json% { meaning: $meaning, types: $types, shape: $(subject.instanceShape? first),
    is_auxiliary: $(first.isDefinition && (privateToUserName block.name).isInternalDetail) }

/-- Is it the denial of a claim, after any variables? -/
partial def isDenial (statement : Expr) : Bool :=
  match statement.consumeMData with
  | .forallE _ _ body _ => isDenial body
  | .app (.app (.const ``And _) a) b => isDenial a || isDenial b
  | e => e.isAppOfArity ``Not 1 || e.isAppOfArity ``Ne 3 || e.isFalse

/-- Is it `True`, after any variables? -/
def isTrivial (statement : Expr) : Bool := statement.consumeMData.getForallBody.isTrue

def tagJson (blocks : Array Block) (trusted : IO.Ref NameSet) (id : String) (name : Name) :
    MetaM Json := do
  let info ← getConstInfo name
  let isTheorem ← isProp info.type
  let subjectOf := if isTheorem then info.type else .const name (info.levelParams.map .param)
  let meaning ← subject.termsJson info.levelParams "item" #[subjectOf]
  let statement :=
    info.type.instantiateLevelParams info.levelParams (info.levelParams.map fun _ => 0)
  let witness := blocks.find? fun block => isTheorem && block.name matches .str _ "witness" &&
    block.members[0]!.isTheorem && isWitness statement block.members[0]!.type
  return json% {
    id: $id, name: $(nameShown name), is_theorem: $isTheorem, is_denial: $(isDenial info.type),
    is_true: $(isTrivial info.type), is_type: $(← isTypeFormerType info.type),
    basis: $(← subject.basisJson { constants := {name} } trusted),
    declaration: $(toString name), meaning: $meaning,
    assumes: $(isTheorem && statement.consumeMData.isForall),
    witness: $(witness.map (toString ·.name)) }

/-- The variables, assumptions and marks found so far. -/
structure Sites where
  locals : Array Json := #[]
  sites : Array Json := #[]

/-- Keeps the number of each local, with the local. -/
def flow (block : Block) (trusted : IO.Ref NameSet) (found : IO.Ref Sites) :
    Flow (Nat × Expr) where
  enter scope x := do
    let decl ← x.fvarId!.getDecl
    let value := decl.value? (allowNondep := true)
    let isHypothesis := (← isProp decl.type) && !decl.binderInfo.isInstImplicit
    let meaning ← subject.termsJson universes "local" (#[decl.type] ++ value.toArray) scope
    let json := json% { name: $(toString decl.userName), meaning: $meaning,
      is_hypothesis: $isHypothesis, is_definition: $value.isSome }
    found.modifyGet fun s => ((s.locals.size, x), { s with locals := s.locals.push json })
  site scope mark basis := do
    let json := json% {
      form: $mark.form, label: $mark.label, is_true: $(isTrivial mark.claim),
      is_unreadable: $(mark.claim.consumeMData.isConstOf `Proofgraph.Unreadable),
      scope: $(scope.map (·.1)), basis: $(← subject.basisJson basis trusted),
      meaning: $(← subject.termsJson universes "claim" #[mark.claim] scope) }
    found.modifyGet fun s => (s.sites.size, { s with sites := s.sites.push json })
where
  universes := block.members[0]!.levelParams

def blockJson (block : Block) (trusted : IO.Ref NameSet) (found : IO.Ref Sites) : MetaM Json := do
  let first := block.members[0]!
  let own := block.members.foldl (·.erase ·.name) block.scan.constants
  let basis ← subject.basisJson { Basis.ofScan block.scan with constants := own } trusted
  let face ← if block.rejected.isNone then subject.faceJson block else pure .null
  let value := first.value? (allowOpaque := true) |>.filter fun _ =>
    block.rejected.isNone && block.scan.constants.contains markName
  let conclusion ← value.mapM fun value => do
    subject.basisJson (← (subject.flow block trusted found).run value) trusted
  return json% {
    name: $(toString block.name), shown_name: $(nameShown block.name),
    members: $(block.members.map (toString ·.name)),
    is_axiom: $(first matches .axiomInfo _), rejected: $block.rejected,
    is_checkable: $(!first.isUnsafe && !first.isPartial),
    basis: $basis, face: $face, conclusion: $conclusion, failures: $block.scan.failures }

/-- Replays the module and describes it. Also gives the names of its blocks and of the trusted
constants that it uses. -/
def report : IO (Json × NameSet) := do
  let { env, blocks, .. } ← subject.world.replay subject.own
  let trusted ← IO.mkRef {}
  let found ← IO.mkRef {}
  let tags := blocks.filterMap fun block => do
    guard block.rejected.isNone
    tag? (← block.members[0]!.value? (allowOpaque := true))
  let named := subject.world.modules[subject.own]!.named.map fun (id, name) => (id, name.toName)
  let tags := tags ++ named.filter (env.constants.contains ·.2)
  let describe : MetaM Json := do
    let blocksJson ← blocks.mapM (subject.blockJson · trusted found)
    let tags ← tags.mapM fun (id, name) => subject.tagJson blocks trusted id name
    let { locals, sites } ← found.get
    return json% { blocks: $blocksJson, tags: $tags, locals: $locals, sites: $sites }
  let context := { fileName := "", fileMap := default, maxHeartbeats := 0, maxRecDepth := 4096 }
  let (json, _) ← describe.run'.toIO context { env := asImported env }
  return (json, blocks.foldl (·.insert ·.name) (← trusted.get))

end Subject
end Auditor

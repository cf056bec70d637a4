import Limbsmith.Spec.Formula
/-! Goals are compared, and they name layouts and formulas. -/
namespace Limbsmith

deriving instance DecidableEq for Limb, Layout, ByteOrder, Operation
deriving instance DecidableEq for Formula.Step, Formula.Kind, Formula, Formula.Arrangement, Formula.Storage

end Limbsmith

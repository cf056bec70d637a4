import Vectors.Hex

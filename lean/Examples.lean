import Limbsmith

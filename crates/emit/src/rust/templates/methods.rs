
@is_odd@
    #[must_use]
    pub fn is_odd(&self) -> bool {
        routines::is_odd(&self.0)
    }

@square_n@
    pub fn square_n(&self, count: usize) -> Self {
        let mut out = [0; LIMBS];
        routines::square_n(&mut out, &self.0, count);
        Self(out)
    }

@pow@
    pub fn pow(&self, exponent: &[u8; Self::BYTES]) -> Self {
        let mut out = [0; LIMBS];
        routines::pow(&mut out, &self.0, exponent);
        Self(out)
    }

@invert@
    pub fn invert(&self) -> Self {
        let mut out = [0; LIMBS];
        routines::invert(&mut out, &self.0);
        Self(out)
    }

@batch_invert@
    ///
    /// # Panics
    ///
    /// If the slices differ in length.
    #[track_caller]
    pub fn batch_invert(elements: &mut [Self], scratch: &mut [Self]) {
        let count = elements.len();
        assert_eq!(scratch.len(), count, "scratch must be as long as elements");
        routines::batch_invert(elements, scratch, count);
    }

@is_square@
    #[must_use]
    pub fn is_square(&self) -> bool {
        routines::is_square(&self.0)
    }

@legendre@
    #[must_use]
    pub fn legendre(&self) -> i8 {
        routines::legendre(&self.0)
    }

@kronecker@
    #[must_use]
    pub fn kronecker(a: &[u8; Self::BYTES], b: &[u8; Self::BYTES]) -> i8 {
        routines::kronecker(a, b)
    }

@sqrt@
    pub fn sqrt(&self) -> (Self, bool) {
        let mut out = [0; LIMBS];
        let is_square = routines::sqrt(&mut out, &self.0);
        (Self(out), is_square)
    }

@sqrt_ratio@
    pub fn sqrt_ratio(u: &Self, v: &Self, z: &Self) -> (Self, bool) {
        let mut out = [0; LIMBS];
        let is_square = routines::sqrt_ratio(&mut out, &u.0, &v.0, &z.0);
        (Self(out), is_square)
    }

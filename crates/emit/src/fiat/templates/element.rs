#[derive(Clone, Copy)]
@pub@struct @name@(pub [@word@; @len@]);

impl core::ops::Index<usize> for @name@ {
    type Output = @word@;

    #[inline]
    fn index(&self, limb: usize) -> &@word@ {
        &self.0[limb]
    }
}

impl core::ops::IndexMut<usize> for @name@ {
    #[inline]
    fn index_mut(&mut self, limb: usize) -> &mut @word@ {
        &mut self.0[limb]
    }
}

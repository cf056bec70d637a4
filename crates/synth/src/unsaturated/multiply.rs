//! The ways to multiply and to square. They differ in how the products above the top limb come down.

use std::collections::HashMap;

use dashu_int::IBig;

use super::Obstacle;
use super::columns::{Columns, Products, total};
use super::radix::{Expansion, Radix};
use super::wide::Wide;
use crate::builder::Builder;

/// A way to multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The factors are scaled beforehand, as in `a[4] · (19 · b[1])`, so there are no upper columns.
    Scaled,
    /// Each upper column is added up, and then folded.
    Columns,
    /// The low word of each upper column is folded, and its high word goes on to the next column.
    Words,
    /// The upper columns are carried into limbs, which are then folded. This needs the least room.
    Carried,
    /// Three products of half the length. Where `φ² = φ + 1` for the weight φ of the upper half, their
    /// weights collapse modulo p, which is the golden-ratio form.
    Karatsuba,
}

impl Method {
    /// The methods that apply to `radix`.
    pub fn all(radix: &Radix) -> impl Iterator<Item = Self> {
        let half = radix.count / 2;
        let halves_agree = radix.count == 2 * half
            && (0..half)
                .all(|limb| radix.position(half + limb) == radix.position(half) + radix.position(limb));
        [Self::Scaled, Self::Columns, Self::Words, Self::Carried]
            .into_iter()
            .chain(halves_agree.then_some(Self::Karatsuba))
    }

    /// The method in a few words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Scaled => "schoolbook with scaled factors",
            Self::Columns => "schoolbook with folded columns",
            Self::Words => "schoolbook with folded low words",
            Self::Carried => "schoolbook with carried upper columns",
            Self::Karatsuba => "Karatsuba",
        }
    }
}

/// The limbs of a factor, and the multiples of them that have been computed.
pub struct Factor {
    /// Whether the limbs come from a carry chain, and not straight from an input.
    pub is_carried: bool,
    name: String,
    limbs: Vec<Wide>,
    multiples: HashMap<(usize, u128), Wide>,
}

impl Factor {
    /// A factor whose multiples are named after `name`.
    pub fn new(name: &str, limbs: &[Wide]) -> Self {
        Self { is_carried: false, name: name.to_owned(), limbs: limbs.to_vec(), multiples: HashMap::new() }
    }

    fn fits(&self, builder: &Builder, limb: usize, scale: u128) -> bool {
        self.limbs[limb].max.checked_mul(scale).and_then(|max| builder.fitting(max)).is_some()
    }

    fn multiple(&mut self, builder: &mut Builder, limb: usize, scale: u128) -> Result<Wide, Obstacle> {
        if let Some(&known) = self.multiples.get(&(limb, scale)) {
            return Ok(known);
        }
        let constant = Wide::constant(builder, scale, scale)?;
        let multiple = self.limbs[limb].times(builder, &format!("{}{limb}x{scale}", self.name), constant)?;
        self.multiples.insert((limb, scale), multiple);
        Ok(multiple)
    }

    /// The lower half, the upper half and their sum.
    fn thirds(&self, builder: &mut Builder) -> Result<[Self; 3], Obstacle> {
        let (lower, upper) = self.limbs.split_at(self.limbs.len() / 2);
        let name = |part| format!("{}_{part}", self.name);
        let sum = |limb: usize| lower[limb].plus(builder, &format!("{}{limb}", name("sum")), upper[limb]);
        let sums = (0..lower.len()).map(sum).collect::<Result<Vec<_>, _>>()?;
        Ok([
            Self::new(&name("lower"), lower),
            Self::new(&name("upper"), upper),
            Self::new(&name("sum"), &sums),
        ])
    }
}

/// Two factors, or one that is to be squared.
pub struct Factors(pub Factor, pub Option<Factor>);

impl Factors {
    /// The pairs of limbs to multiply, and how often each counts. A square has each cross product once.
    fn pairs(&self) -> Vec<(usize, usize, u128)> {
        let (len, is_square) = (self.0.limbs.len(), self.1.is_none());
        let row = |i| {
            (if is_square { i } else { 0 }..len).map(move |j| (i, j, 1 + u128::from(is_square && i != j)))
        };
        (0..len).flat_map(row).collect()
    }

    /// Two words whose product is `scale · a[i] · b[j]`.
    fn scaled(
        &mut self,
        builder: &mut Builder,
        i: usize,
        j: usize,
        scale: u128,
    ) -> Result<(Wide, Wide), Obstacle> {
        // Twos go to `a` and the rest to `b` where they fit, so that few different multiples are needed.
        let twos = scale.trailing_zeros();
        let b = self.1.as_ref().unwrap_or(&self.0);
        let mut shares = (0..=twos).rev().map(|shift| 1 << shift).chain([scale]);
        let share = shares
            .find(|&share| self.0.fits(builder, i, share) && b.fits(builder, j, scale / share))
            .ok_or(Obstacle::Overflow)?;
        let a = self.0.multiple(builder, i, share)?;
        Ok((a, self.1.as_mut().unwrap_or(&mut self.0).multiple(builder, j, scale / share)?))
    }

    /// The products of the schoolbook method, by column.
    pub fn columns(&mut self, builder: &mut Builder, radix: &Radix) -> Result<Vec<Products>, Obstacle> {
        let mut columns = vec![Vec::new(); 2 * self.0.limbs.len() - 1];
        for (i, j, count) in self.pairs() {
            let excess = radix.position(i) + radix.position(j) - radix.position(i + j);
            columns[i + j].push(self.scaled(builder, i, j, count << excess)?);
        }
        Ok(columns)
    }
}

/// The product of `factors`, folded into as many columns as there are limbs.
pub fn product<'a>(
    builder: &mut Builder,
    radix: &'a Radix,
    mut factors: Factors,
    method: Method,
) -> Result<Columns<'a>, Obstacle> {
    let mut sum = Columns::new(radix);
    match method {
        Method::Scaled => scaled(builder, radix, &mut factors, &mut sum)?,
        Method::Karatsuba => karatsuba(builder, radix, &factors, &mut sum)?,
        Method::Columns | Method::Words | Method::Carried => {
            let columns = factors.columns(builder, radix)?;
            for (limb, products) in columns[..radix.count].iter().enumerate() {
                products.iter().for_each(|&(a, b)| sum.product(limb, false, a, b));
            }
            fold_upper(builder, radix, &columns, method, &mut sum)?;
        }
    }
    Ok(sum)
}

fn scaled(
    builder: &mut Builder,
    radix: &Radix,
    factors: &mut Factors,
    sum: &mut Columns,
) -> Result<(), Obstacle> {
    builder.comment("Scale the factors by what their products are worth modulo p");
    let mut expansions = HashMap::<usize, Expansion>::new();
    for (i, j, count) in factors.pairs() {
        let position = radix.position(i) + radix.position(j);
        for &(limb, digit) in
            &*expansions.entry(position).or_insert_with(|| radix.expand(&(IBig::ONE << position)))
        {
            let (a, b) = factors.scaled(builder, i, j, count * digit.unsigned_abs())?;
            sum.product(limb, digit < 0, a, b);
        }
    }
    Ok(())
}

/// Folds the columns above the limbs into `sum`.
pub fn fold_upper(
    builder: &mut Builder,
    radix: &Radix,
    columns: &[Products],
    method: Method,
    sum: &mut Columns,
) -> Result<(), Obstacle> {
    let mut carry = Wide::ZERO;
    for (column, products) in columns.iter().enumerate().skip(radix.count) {
        builder.comment(format!("Upper column {column}, of weight 2^{}", radix.position(column)));
        let name = format!("t{column}");
        let mut value = total(builder, &name, products)?.plus(builder, &name, carry)?;
        let (carry_name, step) = (format!("c{column}"), radix.step(column));
        (value, carry) = match method {
            Method::Carried => value.split(builder, [&name, &carry_name], step)?,
            Method::Words => (value.words(builder)[0], value.high_part(builder, &carry_name, step)?),
            _ => (value, Wide::ZERO),
        };
        sum.fold(builder, value, &(IBig::ONE << radix.position(column)))?;
    }
    sum.fold(builder, carry, &(IBig::ONE << radix.position(columns.len())))
}

/// With φ the weight of the upper half, the product is `lower + (sum - lower - upper)·φ + upper·φ²`. No column
/// of the difference is negative, so it needs no cover. In the golden-ratio form, `upper·(φ² - φ)` is just `upper`.
fn karatsuba(
    builder: &mut Builder,
    radix: &Radix,
    factors: &Factors,
    sum: &mut Columns,
) -> Result<(), Obstacle> {
    builder.comment("Karatsuba: add the halves of each factor");
    let a = factors.0.thirds(builder)?;
    let b = match &factors.1 {
        Some(b) => b.thirds(builder)?.map(Some),
        None => [None, None, None],
    };
    let parts = a.into_iter().zip(b).map(|(a, b)| Factors(a, b).columns(builder, radix));
    let [lowers, uppers, sums] = &parts.collect::<Result<Vec<_>, _>>()?[..] else { unreachable!() };
    let phi = IBig::ONE << radix.position(radix.count / 2);
    let is_golden = radix.expand(&(&phi * &phi - &phi)) == [(0, 1)];
    // The search for a certificate sees that a difference is not negative only in products of inputs.
    let subtracts = !factors.0.is_carried;
    for column in 0..lowers.len() {
        builder.comment(format!("Column {column} of the three products"));
        let (weight, middle_name) = (IBig::ONE << radix.position(column), format!("middle{column}"));
        let mut middle = total(builder, &middle_name, &sums[column])?;
        for (name, products, own, is_subtracted) in [
            (format!("lower{column}"), &lowers[column], IBig::ONE, subtracts),
            (format!("upper{column}"), &uppers[column], &phi * &phi, subtracts && !is_golden),
        ] {
            if is_subtracted {
                let value = total(builder, &name, products)?;
                middle = middle.minus(builder, &middle_name, value)?;
                sum.fold(builder, value, &(own * &weight))?;
            } else {
                sum.fold_products(builder, &name, products, &((own - &phi) * &weight))?;
            }
        }
        sum.fold(builder, middle, &(weight * &phi))?;
    }
    Ok(())
}

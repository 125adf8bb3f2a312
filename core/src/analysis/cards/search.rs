//! Finds the products that a name fits, or nearly fits.

use once_cell::race::OnceBox;

use super::name::{Name, is_brand, may_start_minor, undecorated, words};
use super::products::generations;
use crate::base::prelude::*;
use crate::base::target::{Target, Vendor};

const SUGGESTIONS: usize = 5;
/// No card has a longer name, decorations included.
const LONGEST_NAME: usize = 200;

pub enum Found {
    One(&'static str),
    /// Names or targets that tell the GPUs apart.
    Several(Vec<String>),
    /// With the names that are near.
    Nothing(Vec<String>),
}

struct Product {
    title: String,
    target: &'static str,
    vendor: Vendor,
    name: Name,
    /// The first word after the brand and the series, which no name of it leaves out.
    model: String,
    /// Brands that people put before it, though its maker does not.
    also: Vec<String>,
}

impl Product {
    /// The major words of `asked` that this has to have.
    fn needs<'a>(&'a self, asked: &'a Name) -> impl Iterator<Item = &'a String> {
        asked.major.iter().filter(|word| !self.also.contains(word))
    }

    fn covers(&self, asked: &Name) -> bool {
        asked.may_be_from(self.vendor) && self.needs(asked).all(|word| self.name.has(word))
    }
}

fn products() -> &'static [Product] {
    static PRODUCTS: OnceBox<Vec<Product>> = OnceBox::new();
    PRODUCTS.get_or_init(|| Box::new(read_table()))
}

fn read_table() -> Vec<Product> {
    let mut products = Vec::new();
    for generation in generations() {
        let (target, vendor) = (generation.target, Target::parse(generation.target).vendor());
        for (head, models) in generation.products.split(';').filter_map(|line| line.split_once(':')) {
            let (head, also) = head.split_once('(').unwrap_or((head, ""));
            for model in models.split(',') {
                let title = format!("{} {}", head.trim(), model.trim()).trim_start().to_owned();
                let (name, model) = (Name::of(&words(&title)), words(model).into_iter().next().unwrap_or_default());
                products.push(Product { title, target, vendor, name, model, also: words(also) });
            }
        }
    }
    products
}

pub fn find(name: &str) -> Found {
    if name.len() > LONGEST_NAME {
        return Found::Nothing(Vec::new());
    }
    let (name, products) = (undecorated(name), products());
    let cut = name.strip_suffix("...").or_else(|| name.strip_suffix('…'));
    let fitting = cut.map_or_else(|| fitting_all_parts(products, &name), |start| starting_with(products, start));
    let asked = Name::of(&words(&name));
    let is_named = |product: &&Product| {
        asked.has(&product.model) || (cut.is_some() && asked.major.iter().any(|word| is_start_of_model(word, product)))
    };
    let named: Vec<&Product> = fitting.iter().copied().filter(is_named).collect();
    match fitting.first() {
        Some(first) if fitting.iter().any(|other| other.target != first.target) => {
            Found::Several(choices(products, &named))
        }
        Some(first) if !named.is_empty() => Found::One(first.target),
        _ => Found::Nothing(near(products, &asked)),
    }
}

fn is_start_of_model(word: &str, product: &Product) -> bool {
    word.len() > 1 && product.model.starts_with(word)
}

/// Those with the very words of `asked`, or else those that have more. Minor words choose among them.
fn fitting<'a>(products: &'a [Product], asked: &Name) -> Vec<&'a Product> {
    let fits = |product: &&Product| product.covers(asked) && product.name.minor.iter().all(|word| asked.has(word));
    let rank = |product: &Product| (product.name.major.iter().all(|word| asked.has(word)), product.name.minor.len());
    let mut fitting: Vec<&Product> = products.iter().filter(fits).filter(|_| !asked.major.is_empty()).collect();
    let best = fitting.iter().map(|product| rank(product)).max();
    fitting.retain(|product| Some(rank(product)) == best);
    fitting
}

/// `MI250X / MI250` gives two names for one chip, so it is a processor that both fit, if there is one.
fn fitting_all_parts<'a>(products: &'a [Product], name: &str) -> Vec<&'a Product> {
    let whole = Name::of(&words(name));
    let parts = name.split('/').map(|part| Name::of(&words(part))).filter(|part| !part.major.is_empty());
    let each: Vec<Vec<&Product>> = parts
        .map(|mut part| {
            part.inherit_vendor(&whole);
            fitting(products, &part)
        })
        .collect();
    let is_shared =
        |product: &&Product| each.iter().all(|part| part.iter().any(|other| other.target == product.target));
    let shared: Vec<&Product> = each.iter().flatten().copied().filter(is_shared).collect();
    if shared.is_empty() && each.iter().all(|part| !part.is_empty()) { each.concat() } else { shared }
}

/// Every product whose name may have been cut down to `start`.
fn starting_with<'a>(products: &'a [Product], start: &str) -> Vec<&'a Product> {
    let mut whole_words = words(start);
    let is_in_word = start.ends_with(|c: char| c.is_ascii_alphanumeric());
    let fragment = whole_words.pop_if(|_| is_in_word).unwrap_or_default();
    let asked = Name::of(&whole_words);
    let goes_on = |product: &&Product| {
        // A name's minor words come last, so `RTX 3050 Ti ...` is no RTX 3050 A.
        let is_open = asked.minor.is_empty() || product.name.minor.iter().all(|word| asked.has(word));
        let mut rest = product.name.major.iter().chain(&product.name.minor).filter(|word| !asked.has(word));
        is_open && product.covers(&asked) && rest.any(|word| word.starts_with(&fragment))
    };
    let mut found: Vec<&Product> = products.iter().filter(goes_on).collect();
    if may_start_minor(&fragment) {
        found.extend(fitting(products, &asked).into_iter().filter(|product| asked.has(&product.model)));
    }
    found
}

/// One name for each processor, or its target where it shares the name with another.
fn choices(products: &[Product], fitting: &[&Product]) -> Vec<String> {
    let mut fitting = fitting.to_vec();
    fitting.order_by(|product| (product.target.len(), product.target));
    fitting.dedup_by_key(|product| product.target);
    let choice = |product: &&Product| {
        let is_shared = self::fitting(products, &product.name).iter().any(|other| other.target != product.target);
        if is_shared { product.target.into() } else { product.title.clone() }
    };
    fitting.iter().take(SUGGESTIONS).map(choice).collect()
}

/// Products of the same vendor and brand that are one slip away, or whose model stands among words that nothing has.
fn near(products: &[Product], asked: &Name) -> Vec<String> {
    let slip = |product: &Product| {
        let foreign: Vec<&String> = product.needs(asked).filter(|word| !product.name.has(word)).collect();
        if !asked.may_be_from(product.vendor) || foreign.iter().any(|word| is_brand(word)) {
            return None;
        }
        if asked.has(&product.model) {
            return (product.model.len() > 2).then_some(0);
        }
        let [word] = foreign[..] else { return None };
        characters_from_slip(word, &product.model).filter(|_| word.len() > 3)
    };
    let mut near: Vec<(usize, &String)> =
        products.iter().filter_map(|product| Some((slip(product)?, &product.title))).collect();
    near.order();
    near.dedup();
    near.into_iter().take(SUGGESTIONS).map(|(_, title)| title.clone()).collect()
}

/// If one character added, dropped or changed turns `a` into `b`: how far from the end it is.
fn characters_from_slip(a: &str, b: &str) -> Option<usize> {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    let longer = a.len().max(b.len());
    (start > 0 && a.len().abs_diff(b.len()) <= 1 && start + end + 1 >= longer).then_some(longer - start)
}

/// Targets of the table that are near `target`.
pub fn near_targets(target: &str) -> Vec<String> {
    let family = target.strip_suffix("-generic").map(|family| family.replace('-', ""));
    let is_near = |known: &&str| match &family {
        Some(family) => known.starts_with(family),
        None => known.len() == target.len() && characters_from_slip(target, known) == Some(1),
    };
    generations().map(|generation| generation.target).filter(is_near).take(SUGGESTIONS).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_product_is_found_by_its_own_name() {
        let products = products();
        for product in products {
            let found = fitting(products, &product.name);
            assert!(found.iter().any(|found| found.target == product.target), "{}", product.title);
            assert!(product.name.has(&product.model) && product.name.may_be_from(product.vendor), "{}", product.title);
        }
    }
}

//! Keeps its own books on a dinner, from the transcript alone: no planner, no facts and no rules of the scenario.

use tableside::moves::{Move, Part, kind_of};

const STARTERS_AND_MAINS: [(&str, u32); 10] = [
    ("soup", 6),
    ("salad", 7),
    ("bread", 3),
    ("fries", 4),
    ("steak", 24),
    ("salmon", 19),
    ("lobster", 32),
    ("spaghetti", 13),
    ("chicken", 17),
    ("risotto", 15),
];
const DESSERTS: [(&str, u32); 3] = [("cheesecake", 8), ("pie", 7), ("ice_cream", 5)];
const DRINKS: [(&str, u32); 9] = [
    ("water", 0),
    ("coffee", 3),
    ("tea", 3),
    ("beer", 5),
    ("red_wine", 8),
    ("white_wine", 8),
    ("lemonade", 4),
    ("cola", 3),
    ("juice", 4),
];
/// Lines that order something without naming it.
const INDIRECT_ORDERS: [&str; 12] = [
    "yes",
    "okay",
    "go_on",
    "order",
    "order_that",
    "order_same",
    "order_special",
    "surprise_me",
    "swap",
    "command",
    "state",
    "ask",
];

fn price_in(table: &[(&str, u32)], kind: &str) -> Option<u32> {
    table.iter().find(|(name, _)| *name == kind).map(|(_, price)| *price)
}

fn price(kind: &str) -> Option<u32> {
    [&STARTERS_AND_MAINS[..], &DESSERTS, &DRINKS].iter().find_map(|table| price_in(table, kind))
}

fn slot(part: &Part, name: &str) -> Option<String> {
    part.value(name).map(|value| value.replace(' ', "_"))
}

#[derive(Debug, Default)]
struct Dish {
    kind: String,
    instance: Option<String>,
    tasted: bool,
    cleared: bool,
    paid: bool,
}

#[derive(Default)]
struct Books {
    dishes: Vec<Dish>,
    /// Orders that the customer has spelt out and she has yet to confirm.
    asked: Vec<Part>,
    indirect: usize,
    repeating: bool,
    /// What she has served before, and is only moving about.
    seen: Vec<String>,
}

/// The first wrong dish or wrong bill in a dinner.
pub fn audit<'a>(moves: impl Iterator<Item = &'a Move>) -> Result<(), String> {
    let mut books = Books::default();
    moves
        .enumerate()
        .try_for_each(|(row, played)| books.enter(played).map_err(|why| format!("move {row}, {played}: {why}")))
}

impl Books {
    fn enter(&mut self, played: &Move) -> Result<(), String> {
        match (played.actor.as_str(), &played.action, played.parts()) {
            ("customer", action, parts) => {
                if !self.asked.is_empty() {
                    return Err(format!("she never took up {:?}", self.asked));
                }
                let is_spelt_out = |part: &&Part| part.name == "order" && part.value("item").is_some();
                self.asked = parts.iter().filter(is_spelt_out).cloned().collect();
                self.indirect = parts.iter().filter(|part| INDIRECT_ORDERS.contains(&part.name.as_str())).count()
                    - self.asked.len();
                self.repeating = parts.first().is_some_and(|part| part.name == "ask_repeat");
                let eaten =
                    action.as_ref().filter(|action| action.verb == "eat").and_then(|action| action.object.as_deref());
                self.dishes
                    .iter_mut()
                    .filter(|dish| eaten.is_some() && dish.instance.as_deref() == eaten)
                    .for_each(|dish| dish.tasted = true);
                Ok(())
            }
            ("waitress", Some(action), _) => match (action.object.as_deref(), action.target.as_deref()) {
                (Some(thing), Some(target)) if price(kind_of(thing)).is_some() => self.set_down(thing, target),
                _ => Ok(()),
            },
            ("waitress", None, [part])
                if !std::mem::take(&mut self.repeating) || part.name == "confirm_order" && !self.asked.is_empty() =>
            {
                self.say(part)
            }
            _ => Ok(()),
        }
    }

    fn set_down(&mut self, thing: &str, target: &str) -> Result<(), String> {
        let kind = kind_of(thing);
        if target == "sink" {
            self.dishes
                .iter_mut()
                .filter(|dish| dish.instance.as_deref() == Some(thing))
                .for_each(|dish| dish.cleared = true);
            return Ok(());
        }
        if self.seen.iter().any(|seen| seen == thing) {
            return Err("served twice".into());
        }
        self.seen.push(thing.into());
        let waiting = |dish: &Dish| dish.instance.is_none();
        if price_in(&DESSERTS, kind).is_some()
            && self.dishes.iter().any(|it| waiting(it) && price_in(&STARTERS_AND_MAINS, &it.kind).is_some())
        {
            return Err("dessert before the mains".into());
        }
        let ordered =
            self.dishes.iter_mut().find(|dish| waiting(dish) && dish.kind == kind).ok_or("nobody ordered it")?;
        ordered.instance = Some(thing.into());
        Ok(())
    }

    fn say(&mut self, part: &Part) -> Result<(), String> {
        let item = slot(part, "item").unwrap_or_default();
        let cancellable = |dish: &Dish| !dish.paid && !dish.tasted && !dish.cleared;
        match part.name.as_str() {
            "confirm_order" => {
                match self.asked.iter().position(|asked| asked.slots() == part.slots()) {
                    Some(position) => drop(self.asked.remove(position)),
                    None => self.indirect = self.indirect.checked_sub(1).ok_or("nobody asked for it")?,
                }
                let count = slot(part, "count").map_or(1, |count| count.parse().unwrap());
                self.dishes.extend((0..count).map(|_| Dish { kind: item.clone(), ..Dish::default() }));
            }
            "too_many" => drop(self.asked.drain(..self.asked.len().min(1))),
            "run_out" => drop(
                self.asked
                    .iter()
                    .position(|asked| slot(asked, "item") == slot(part, "item"))
                    .map(|at| self.asked.remove(at)),
            ),
            "confirm_cancel" => drop(self.strike(&item, cancellable)?),
            "confirm_cancel_all" => self.dishes.retain(|dish| !cancellable(dish)),
            "confirm_swap" => {
                self.strike(&slot(part, "from").unwrap(), cancellable)?;
                self.dishes.push(Dish { kind: slot(part, "to").unwrap(), ..Dish::default() });
            }
            "take_back" | "replace_item" => {
                let Dish { kind, paid, .. } = self.strike(&item, |dish| dish.instance.is_some() && !dish.cleared)?;
                self.dishes.extend((part.name == "replace_item").then(|| Dish { kind, paid, ..Dish::default() }));
            }
            "open_tab" | "thank_for_payment" => {
                self.dishes.retain(|dish| dish.instance.is_some() || dish.paid || part.name != "open_tab");
                self.dishes.iter_mut().filter(|dish| dish.instance.is_some()).for_each(|dish| dish.paid = true);
            }
            "present_bill" | "bill_is_there" | "tell_total" => {
                let unpaid = self.dishes.iter().filter(|dish| !dish.paid);
                let due: u32 = unpaid.clone().filter_map(|dish| price(&dish.kind)).sum();
                if slot(part, "amount") != Some(due.to_string()) {
                    return Err(format!("the customer owes {due}"));
                }
                if let Some(dish) = unpaid.clone().find(|dish| dish.instance.is_none() && part.name != "tell_total") {
                    return Err(format!("the {} never came", dish.kind));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes a dish off the books, one not yet served if there is one, or else the one that was made first.
    fn strike(&mut self, kind: &str, may: impl Fn(&Dish) -> bool) -> Result<Dish, String> {
        let matching = (0..self.dishes.len()).filter(|at| self.dishes[*at].kind == kind && may(&self.dishes[*at]));
        let number = |instance: &str| instance.split_once('#').map_or(1, |(_, number)| number.parse::<u32>().unwrap());
        let position = matching
            .min_by_key(|at| self.dishes[*at].instance.as_deref().map(number))
            .ok_or("there is no such dish")?;
        Ok(self.dishes.remove(position))
    }
}

#[test]
fn the_audit_catches_a_wrong_dish_and_a_wrong_bill() {
    let say = |actor, meaning: &str| Move::line(actor, "", meaning.parse().ok());
    let serve = |thing: &str| Move::deed("waitress", format!("put_down {thing} table").parse().unwrap());
    let dinner = |dish, bill| {
        audit(
            [
                say("customer", "order(item=soup)"),
                say("waitress", "confirm_order(item=soup)"),
                serve(dish),
                say("waitress", bill),
            ]
            .iter(),
        )
    };
    assert_eq!(dinner("soup", "present_bill(amount=6)"), Ok(()));
    assert!(dinner("salad", "present_bill(amount=6)").unwrap_err().contains("nobody ordered it"));
    assert!(dinner("soup", "present_bill(amount=7)").unwrap_err().contains("owes 6"));
}

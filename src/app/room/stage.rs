//! Where everybody and everything is shown, as it catches up with the world.

use super::figure::Figure;
use super::route::CLEARANCE;
use crate::app::art::{Art, UNIT};
use crate::moves::{Name, kind_of};
use crate::world::{Place, World};
use eframe::egui::{Pos2, Rect, Vec2, emath::easing, pos2, vec2};
use indexmap::IndexMap;

/// How long a thing takes to change hands, in seconds.
const GLIDE: f64 = 0.35;
/// The side of a thing with room to spare, and of one that is carried, in the world's units.
const FULL_SIZE: f32 = 0.84;
const HELD_SIZE: f32 = 0.6;
/// Where to stand when somebody has the proper spot, in order of preference.
const SIDESTEPS: [Vec2; 7] =
    [Vec2::ZERO, vec2(0.9, 0.0), vec2(-0.9, 0.0), vec2(0.0, 0.9), vec2(0.9, 0.9), vec2(-0.9, 0.9), vec2(0.0, -0.9)];

/// A movable thing as shown.
pub struct Prop {
    pub holder: Name,
    pub share_left: f32,
    /// The square that it fills now; empty in a pocket.
    pub square: Rect,
    /// Its position among what its holder has, and how many that is.
    slot: Option<(usize, usize)>,
    came_from: Option<Rect>,
    moved: f64,
}

/// The room as shown.
pub struct Stage {
    /// The name of the drawing of the floor and walls.
    pub backdrop: String,
    /// The part of the world that is shown.
    pub view: Rect,
    pub figures: IndexMap<Name, Figure>,
    pub props: IndexMap<Name, Prop>,
    obstacles: Vec<Rect>,
    moving: bool,
}

/// What a place covers.
pub fn footprint(place: &Place) -> Rect {
    Rect::from_center_size(place.at.into(), place.size.into())
}

/// Whether a thing is out of sight while somebody has it: the attribute `pocket` of its kind.
fn is_pocketed(world: &World, thing: &str) -> bool {
    world.facts().contains(&["kind", kind_of(thing), "pocket"])
}

impl Stage {
    /// The world as it stands, with nobody on their way.
    pub fn new(world: &World, scenario: &str, art: &Art) -> Self {
        let (rules, backdrop) = (world.rules(), format!("room:{scenario}"));
        let in_world = |[x, y, width, height]: [f32; 4]| Rect::from_min_size(pos2(x, y), vec2(width, height)) / UNIT;
        let room = art.drawing(&backdrop);
        let solid = rules.places.iter().filter(|(name, _)| !art.drawing(kind_of(name)).is_some_and(|art| art.passable));
        let walls = room.into_iter().flat_map(|room| room.walls.iter().copied().map(in_world));
        let obstacles = solid.map(|(_, place)| footprint(place)).chain(walls).collect();
        let floor = room.and_then(|room| room.view).map(in_world);
        let floor =
            floor.unwrap_or(Rect::from_min_size(Pos2::ZERO, Vec2::from(rules.size).max(Vec2::splat(1.0))).expand(0.4));
        let used = rules.places.values().flat_map(|place| [footprint(place), Figure::outline(place.stand.into())]);
        let view = used.fold(floor, Rect::union);
        let mut stage =
            Self { backdrop, view, figures: IndexMap::new(), props: IndexMap::new(), obstacles, moving: false };
        stage.follow(world, f64::MIN);
        stage
    }

    /// Whether anything is still on its way.
    pub fn is_moving(&self) -> bool {
        self.moving
    }

    pub fn is_walking(&self, actor: &str) -> bool {
        self.figures.get(actor).is_some_and(|figure| figure.heading.is_some())
    }

    /// Moves everything on to the time `now`.
    pub fn follow(&mut self, world: &World, now: f64) {
        world.rules().actors.iter().for_each(|actor| self.direct(world, actor, now));
        self.figures.values_mut().for_each(|figure| figure.advance(now));
        self.hand_over(world);
        self.arrange(world, now);
        let gliding = self.props.values().any(|prop| prop.came_from.is_some());
        self.moving = gliding || self.figures.values().any(|figure| figure.heading.is_some());
    }

    fn direct(&mut self, world: &World, actor: &Name, now: f64) {
        let seat = world.seat_of(actor);
        let Some((post, place)) =
            seat.or(world.place_of(actor)).and_then(|post| world.rules().places.get_key_value(post))
        else {
            self.figures.shift_remove(actor);
            return;
        };
        if self
            .figures
            .get(actor)
            .is_some_and(|figure| figure.post.as_ref() == Some(post) && figure.sits == seat.is_some())
        {
            return;
        }
        let proper = Pos2::from(place.stand);
        let is_free = |spot: &Pos2| {
            let taken = self.figures.iter().any(|(other, figure)| other != actor && figure.goal.distance(*spot) < 0.7);
            let blocked = self.obstacles.iter().any(|obstacle| obstacle.expand(CLEARANCE).contains(*spot));
            !taken && (*spot == proper || !blocked && self.view.contains(*spot))
        };
        let goal =
            SIDESTEPS.map(|step| proper + step).into_iter().find(is_free).filter(|_| seat.is_none()).unwrap_or(proper);
        let figure = self.figures.entry(actor.clone()).or_insert_with(|| Figure::new(goal));
        (figure.post, figure.sits) = (Some(post.clone()), seat.is_some());
        figure.walk_to(goal, &self.obstacles, now);
    }

    /// A thing changes hands, shrinks or goes only once those concerned have arrived.
    fn hand_over(&mut self, world: &World) {
        let holders: IndexMap<_, _> = world.things().collect();
        let mut props = std::mem::take(&mut self.props);
        props.retain(|thing, prop| holders.contains_key(thing) || self.is_walking(&prop.holder));
        let player_walks = self.figures.keys().any(|actor| world.rules().is_player(actor) && self.is_walking(actor));
        for (thing, holder) in holders {
            let share_left = world.share_left(thing).unwrap_or(1.0);
            match props.get_mut(thing) {
                Some(prop) if prop.holder == *holder && !player_walks => prop.share_left = share_left,
                Some(prop) if prop.holder == *holder || self.is_walking(&prop.holder) => {}
                _ if self.is_walking(holder) => {}
                _ => {
                    let square = props.shift_remove(thing).map_or(Rect::NOTHING, |prop| prop.square);
                    let prop =
                        Prop { holder: holder.clone(), share_left, square, slot: None, came_from: None, moved: 0.0 };
                    props.insert(thing.clone(), prop);
                }
            }
        }
        self.props = props;
    }

    fn arrange(&mut self, world: &World, now: f64) {
        let hidden = |thing: &Name, prop: &Prop| self.figures.contains_key(&prop.holder) && is_pocketed(world, thing);
        let mut counts: IndexMap<Name, (usize, usize)> = IndexMap::new();
        for (_, prop) in self.props.iter().filter(|(thing, prop)| !hidden(thing, prop)) {
            counts.entry(prop.holder.clone()).or_default().1 += 1;
        }
        for (thing, prop) in &mut self.props {
            let counted = counts.get_mut(&prop.holder).filter(|_| !hidden(thing, prop));
            let slot = counted.map_or((0, 0), |(next, count)| (std::mem::replace(next, *next + 1), *count));
            let square = match (self.figures.get(&prop.holder), world.rules().places.get(&prop.holder)) {
                (Some(figure), _) => in_hands(figure.at, slot),
                (None, Some(place)) => on_surface(footprint(place), slot),
                (None, None) => Rect::ZERO,
            };
            if prop.slot.replace(slot) != Some(slot) && now > f64::MIN {
                let origin = if prop.square.is_finite() { prop.square } else { Rect::from_pos(square.center()) };
                (prop.came_from, prop.moved) = (Some(origin), now);
            }
            let progress = ((now - prop.moved) / GLIDE) as f32;
            prop.came_from.take_if(|_| progress >= 1.0);
            prop.square = prop.came_from.map_or(square, |from| from.lerp_towards(&square, easing::cubic_out(progress)));
        }
    }
}

fn in_hands(at: Pos2, (index, count): (usize, usize)) -> Rect {
    if count == 0 {
        return Rect::from_pos(at);
    }
    let hand = vec2(if index % 2 == 0 { 0.38 } else { -0.38 }, -0.18 - 0.15 * (index / 2) as f32);
    Rect::from_center_size(at + hand, Vec2::splat(HELD_SIZE))
}

/// A cell of whichever grid gives each of `count` things the most room.
fn on_surface(surface: Rect, (index, count): (usize, usize)) -> Rect {
    let (count, room) = (count.max(1), (surface.size() * 0.82).max(surface.size().min(Vec2::splat(FULL_SIZE))));
    let side = |columns: usize| (room.x / columns as f32).min(room.y / count.div_ceil(columns) as f32).min(FULL_SIZE);
    let columns = (1..=count).min_by(|one, other| side(*other).total_cmp(&side(*one))).unwrap_or(1);
    let (row, rows) = (index / columns, count.div_ceil(columns));
    let in_row = columns.min(count - row * columns);
    let cell = vec2((index % columns) as f32 - (in_row - 1) as f32 / 2.0, row as f32 - (rows - 1) as f32 / 2.0);
    // Drawings leave a margin, so crowded ones may overlap a little.
    let size = (side(columns) * 1.25).min(FULL_SIZE);
    Rect::from_center_size(surface.center() + cell * side(columns) - vec2(0.0, 0.05), Vec2::splat(size))
}

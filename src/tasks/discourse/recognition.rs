//! Which plan does a move serve? It may take goals and recipes that nobody has named.

use super::status::Standing;
use super::{Discourse, Venue};
use crate::tasks::library::{Act, ClassId, Kind, RecipeId};
use crate::tasks::value::{PlanId, Task};
use rustc_hash::FxHashSet;

/// A walk through the live plans, and through those that choosing a recipe would make live.
pub struct Search<'a> {
    /// The recipes that are worth trying.
    pub recipes: &'a FxHashSet<RecipeId>,
    /// Sees each plan, and ends the search by accepting one.
    pub accepts: &'a mut dyn FnMut(&mut Discourse, PlanId) -> bool,
}

impl Discourse {
    /// The plan that a move serves. The recipes and goals that it takes to get there are adopted.
    pub fn explain(&mut self, task: &Task) -> Option<PlanId> {
        let mut layers = vec![task.clone()];
        while let Some(content) = layers.last().and_then(|it| self.content(it)).filter(|_| layers.len() < 4) {
            layers.push(content);
        }
        let uses = layers.iter().flat_map(|layer| match layer.origin {
            Some((recipe, _)) => vec![recipe],
            None => self.library.uses_of(layer.class).collect(),
        });
        let recipes = self.library.leading_to(uses);
        let accepts = &mut |this: &mut Self, id| this.is_served_by(id, &layers);
        let mut search = Search { recipes: &recipes, accepts };
        let found = self.search_focus(&mut search).or_else(|| self.ended_plan_spoken_of(&layers));
        found.or_else(|| self.search_elsewhere(&mut search))
    }

    /// `layers` are a move, what it bears on, what that bears on, and so forth.
    fn is_served_by(&mut self, id: PlanId, layers: &[Task]) -> bool {
        for layer in layers {
            if self.act(layer).is_some_and(Act::is_request) && self[id].status.exhausted {
                return false;
            }
            let takes_any = self.class(id).kind == Kind::Any && self.library[layer.class].kind == Kind::Action;
            if takes_any
                || self.are_kin(layer.class, self[id].task.class) && self.unifies(layer, &self[id].task.clone())
            {
                return true;
            }
        }
        false
    }

    /// Looks in the plan in focus, and then in the rest of its tree.
    pub(super) fn search_focus(&mut self, search: &mut Search) -> Option<PlanId> {
        let focus = self.working_focus()?;
        self.search(focus, None, search).or_else(|| self.search(self.top_of(focus), Some(focus), search))
    }

    /// One can still speak of a plan in focus that is over, to say that it is done or has failed.
    fn ended_plan_spoken_of(&mut self, layers: &[Task]) -> Option<PlanId> {
        let top = self.focus().filter(|_| layers.len() > 1).map(|focus| self.top_of(focus))?;
        let plans = self.stack.iter().rev().map(|focus| focus.plan);
        let ended: Vec<_> = plans.filter(|it| !self[*it].status.live && self.top_of(*it) == top).collect();
        ended.into_iter().find(|plan| self.is_served_by(*plan, layers))
    }

    /// Looks in other top-level plans, and then in new ones. At the console only `@poppable` work is left for that.
    pub(super) fn search_elsewhere(&mut self, search: &mut Search) -> Option<PlanId> {
        let mut current = self.working_focus().map(|focus| self.top_of(focus));
        let is_poppable =
            |this: &Self, top| this.library.properties.flag(&this.class(top).id, "poppable") == Some(true);
        self.attempt(|this| {
            while let Some(top) = current.filter(|top| is_poppable(this, *top)) {
                this.stack.truncate(this.stack.iter().position(|focus| focus.plan == top).unwrap_or(0));
                this.pending = None;
                current = this.working_focus().map(|focus| this.top_of(focus));
                if let Some(found) = this.search_focus(search) {
                    return Some(found);
                }
            }
            if current.is_some() && this.venue == Venue::Console {
                return None;
            }
            let mut others = this.tops.clone().into_iter().filter(|top| Some(*top) != current);
            others.find_map(|top| this.search(top, None, search)).or_else(|| this.search_new_goals(search))
        })
    }

    /// Of several new goals that would do, it takes one that holds all the others, or else the first.
    fn search_new_goals(&mut self, search: &mut Search) -> Option<PlanId> {
        let is_relevant = |class: &ClassId| self.library[*class].recipes.iter().any(|it| search.recipes.contains(it));
        let tops = self.library.tops.iter().copied().filter(is_relevant);
        let mut fitting: Vec<_> =
            tops.filter(|class| self.venue == Venue::Console || self.can_be_taken_up(*class)).collect();
        if fitting.len() > 1 {
            fitting.retain(|class| self.suppose(|this| this.search_new_goal(*class, search)).is_some());
        }
        let holds = |outer: ClassId, inner: ClassId| {
            let leading = self.library.leading_to(self.library.uses_of(inner));
            outer == inner || self.library[outer].recipes.iter().any(|recipe| leading.contains(recipe))
        };
        let widest =
            fitting.iter().find(|outer| fitting.iter().all(|inner| **outer == *inner || holds(**outer, *inner)));
        let class = *widest.or(fitting.first())?;
        self.attempt(|this| this.search_new_goal(class, search))
    }

    pub(super) fn search_new_goal(&mut self, class: ClassId, search: &mut Search) -> Option<PlanId> {
        let top = self.add_plan(self.library.instance(class), None);
        self.assess(top, Standing::TOP);
        self.search(top, None, search)
    }

    /// Whether the player of a game can begin a goal just by making its first move.
    pub(super) fn can_be_taken_up(&self, class: ClassId) -> bool {
        let flag = |property| self.library.properties.flag(&self.library[class].id, property);
        flag("initiative") != Some(true)
            && (flag("interrupt") != Some(false) || self.working_focus().is_none())
            && self.tops.iter().all(|top| self[*top].task.class != class || self[*top].status.exhausted)
    }

    fn search(&mut self, id: PlanId, skip: Option<PlanId>, search: &mut Search) -> Option<PlanId> {
        let status = self[id].status;
        // The optional steps at the end of a plan lapse when the focus leaves it.
        let is_reachable = status.live || status.has_live_below && (self.is_in_focus(id) || !self[id].started);
        if Some(id) == skip || !is_reachable {
            return None;
        }
        if (search.accepts)(self, id) {
            return Some(id);
        }
        let in_children = |this: &mut Self, search: &mut Search| {
            this[id].children.clone().into_iter().find_map(|child| this.search(child, skip, search))
        };
        in_children(self, search).or_else(|| {
            let is_promising =
                self.is_undecided(id) && self.class(id).recipes.iter().any(|it| search.recipes.contains(it));
            let options = is_promising.then(|| self.options(id))?;
            let recipes = search.recipes;
            let mut options = options.into_iter().filter(|(recipe, _)| recipes.contains(recipe));
            options.find_map(|(recipe, _)| {
                self.attempt(|this| this.choose(id, recipe).then(|| in_children(this, search))?)
            })
        })
    }
}

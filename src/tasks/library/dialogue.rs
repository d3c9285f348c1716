//! Reads D4gML: dialogue trees, in which children follow their parent and siblings are choices.
//!
//! Each set of siblings becomes an internal goal with one recipe for each. An only child is simply the next step.

use super::draft::{DraftBinding, DraftRecipe, DraftStep, Reader, Reference, parts};
use super::model::{Class, ClassId, Line};
use crate::moves::Name;
use crate::tasks::script::Code;
use crate::tasks::template::{Signs, Template};
use crate::tasks::value::Actor;
use roxmltree::Node;
use smol_str::format_smolstr;

const ELEMENTS: [&str; 4] = ["say", "user", "agent", "do"];
const OF_A_LINE: [&str; 9] = ["id", "actor", "text", "alt", "alt2", "eval", "ref", "applicable", "precondition"];
/// Any other attribute of `do` binds a slot.
const OF_A_DEED: [&str; 7] = ["id", "actor", "task", "minOccurs", "maxOccurs", "applicable", "precondition"];

/// The id of the goal that stands for whatever follows the element with this id.
pub(super) fn sequel_id(id: &str) -> Name {
    format_smolstr!("_{id}_tree")
}

impl Reader<'_> {
    /// Reads an element at the top of a model, and all below it.
    pub fn read_tree(&mut self, top: Node) {
        let id = self.id_of(top);
        let precondition = self.condition(top, "precondition");
        let tree =
            self.add_class(Class { precondition, ..Class::new(id.clone(), self.model.clone(), self.place(top)) });
        // A list and not recursion, since a conversation may nest as deep as it is long.
        let mut choices = vec![(top, id)];
        while let Some((first, goal)) = choices.pop() {
            let (recipe, last) = self.read_run(first, self.local(first, &goal), tree);
            self.draft.recipes.push(recipe);
            let Some(last) = last else { continue };
            let sequel = sequel_id(&self.id_of(last));
            self.add_class(Class::new(sequel.clone(), self.model.clone(), self.place(last)));
            let mut children: Vec<_> = parts(last).map(|child| (child, sequel.clone())).collect();
            children.reverse();
            choices.append(&mut children);
        }
    }

    /// The recipe that begins with `first` and runs up to the next choice, and the element that the choices follow.
    fn read_run<'a, 'i>(
        &mut self,
        first: Node<'a, 'i>,
        goal: Reference,
        tree: ClassId,
    ) -> (DraftRecipe, Option<Node<'a, 'i>>) {
        let mut recipe = DraftRecipe {
            id: format_smolstr!("_{}_subtasks", self.id_of(first)),
            place: self.place(first),
            goal,
            ordered: true,
            steps: Vec::new(),
            applicable: self.condition(first, "applicable"),
            bindings: Vec::new(),
            tree: Some(tree),
        };
        let mut node = first;
        loop {
            self.read_element(node, &mut recipe);
            let mut children = parts(node);
            match (children.next(), children.next()) {
                (None, _) => return (recipe, None),
                (Some(only), None) if !node.has_attribute("id") && !only.has_attribute("applicable") => node = only,
                _ => break,
            }
        }
        let sequel = sequel_id(&self.id_of(node));
        recipe.steps.push(self.step(node, "sequel".into(), self.local(node, &sequel)));
        (recipe, Some(node))
    }

    fn read_element(&mut self, node: Node, recipe: &mut DraftRecipe) {
        let tag = node.tag_name().name();
        if !ELEMENTS.contains(&tag) {
            return self.misplaced(node, &ELEMENTS);
        }
        if node.has_attribute("id") {
            self.name(node, "id");
        }
        if node.has_attribute("precondition") && node.parent().and_then(|it| it.parent_element()).is_some() {
            self.warning(node, "only the top of a tree has a `precondition`", "write `applicable` here");
        }
        let name = format_smolstr!("step{}", recipe.steps.len());
        let place = self.place(node);
        let bind = |slot: &str, value: &str| DraftBinding {
            slot: format!("${name}.{slot}"),
            value: value.into(),
            place: place.clone(),
        };
        let actor = self.actor(node).map(|actor| bind("external", if actor == Actor::User { "true" } else { "false" }));
        if tag == "do" {
            let Some(task) = self.required(node, "task") else { return };
            let task = self.reference(node, task);
            let slots = node.attributes().filter(|it| it.namespace().is_none() && !OF_A_DEED.contains(&it.name()));
            recipe.bindings.extend(slots.map(|it| bind(it.name(), it.value())).chain(actor));
            let occurs = self.occurs(node);
            return recipe.steps.push(DraftStep { occurs, ..self.step(node, name, task) });
        }
        self.warn_of_other_attributes(node, &OF_A_LINE);
        if let Some(target) = node.attribute("ref") {
            if node.has_attribute("text") || node.has_attribute("eval") {
                self.error(node, "an element with `ref` says nothing itself", "put the `ref` in a child of its own");
            }
            return recipe.steps.push(self.step(node, name, self.local(node, &sequel_id(target.trim()))));
        }
        let Some((written, line)) = self.read_line(node) else { return };
        let quoted = format!("'{}'", written.replace('\\', "\\\\").replace('\'', "\\'"));
        recipe.bindings.extend([bind("text", &quoted)].into_iter().chain(actor));
        let say = Reference { model: super::utterances::NAMESPACE.into(), ..self.local(node, "Say") };
        recipe.steps.push(DraftStep { line: Some(line), ..self.step(node, name, say) });
    }

    fn read_line(&mut self, node: Node) -> Option<(String, Line)> {
        let texts = [Some(self.required(node, "text")?), node.attribute("alt"), node.attribute("alt2")];
        let (written, place) = (texts.into_iter().flatten().collect::<Vec<_>>().join("|"), self.place(node));
        let text =
            Template::parse(&written, Signs::Braces, &place).map_err(|it| self.error(node, &it, it.fix())).ok()?;
        let eval = node.attribute_node("eval").map(|it| Code::effect(it.value(), &self.place_at(it.range().start)));
        Some((written, Line { id: node.attribute("id").map(|id| id.trim().into()), text, eval }))
    }

    fn actor(&mut self, node: Node) -> Option<Actor> {
        let tag = node.tag_name().name();
        let written = if ["user", "agent"].contains(&tag) { tag } else { node.attribute("actor")? };
        let (actor, header) = (self.header.actor(written), self.header);
        if tag == "user"
            || tag != "agent" && actor != header.npc && [&header.player, "user", "player"].contains(&&*actor)
        {
            return Some(Actor::User);
        }
        if ![&header.npc, "agent", "npc"].contains(&&*actor) {
            let fix = format!("the actors are `{}` and `{}`", header.player, header.npc);
            self.warning(node, format!("`{written}` is taken for {}", header.npc), fix);
        }
        Some(Actor::Agent)
    }

    fn step(&self, node: Node, name: Name, task: Reference) -> DraftStep {
        DraftStep { name, place: self.place(node), task: Some(task), occurs: (1, 1), requires: Vec::new(), line: None }
    }

    /// An element's id, or one made from where it stands.
    fn id_of(&self, node: Node) -> Name {
        let stem = self.file.name.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
        node.attribute("id").map_or_else(|| format_smolstr!("_{stem}_{}", node.id().get()), |id| id.trim().into())
    }
}

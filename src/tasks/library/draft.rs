//! Models as they are written, before their names are resolved, and what both of their readers need.

use super::model::{Class, ClassId, Grounding, Line};
use super::utterances;
use crate::moves::Name;
use crate::scenario::{Faults, Header, TomlFile, nearest};
use crate::tasks::error::Place;
use crate::tasks::script::Code;
use roxmltree::Node;
use std::sync::Arc;

/// The most times that a step can be required.
const MAX_REQUIRED: usize = 1000;

/// A task's name where it is used.
#[derive(Clone, Debug)]
pub struct Reference {
    pub id: Name,
    pub model: Name,
    /// It has a prefix, so no other model will do.
    pub is_qualified: bool,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct DraftBinding {
    pub slot: String,
    pub value: String,
    pub place: Place,
}

#[derive(Debug)]
pub struct DraftStep {
    pub name: Name,
    pub place: Place,
    pub task: Option<Reference>,
    pub occurs: (usize, usize),
    pub requires: Vec<Name>,
    pub line: Option<Line>,
}

#[derive(Debug)]
pub struct DraftRecipe {
    pub id: Name,
    pub place: Place,
    pub goal: Reference,
    pub ordered: bool,
    pub steps: Vec<DraftStep>,
    pub applicable: Option<Arc<Code>>,
    pub bindings: Vec<DraftBinding>,
    pub tree: Option<ClassId>,
}

/// A grounding script outside any task: for one task, for the actions of one model, or for all.
#[derive(Debug)]
pub struct SharedScript {
    pub task: Option<Reference>,
    pub model: Option<Name>,
    pub grounding: Grounding,
}

/// All the models read so far.
#[derive(Debug, Default)]
pub struct Draft {
    pub classes: Vec<Class>,
    pub own_bindings: Vec<(ClassId, DraftBinding)>,
    pub recipes: Vec<DraftRecipe>,
    pub shared_scripts: Vec<SharedScript>,
    pub setup: Vec<Arc<Code>>,
}

/// Reads one file into a draft.
pub struct Reader<'a> {
    pub draft: &'a mut Draft,
    pub header: &'a Header,
    pub faults: &'a mut Faults,
    pub file: &'a TomlFile<'a>,
    /// The model's `about`.
    pub model: Name,
}

impl Reader<'_> {
    pub fn place(&self, node: Node) -> Place {
        self.place_at(node.range().start)
    }

    pub fn place_at(&self, offset: usize) -> Place {
        Place { file: self.file.name.into(), line: self.file.line(offset) }
    }

    pub fn error(&mut self, node: Node, problem: impl ToString, fix: impl ToString) {
        self.faults.error(self.file.name, self.place(node).line, problem, fix);
    }

    pub fn warning(&mut self, node: Node, problem: impl ToString, fix: impl ToString) {
        self.faults.warning(self.file.name, self.place(node).line, problem, fix);
    }

    pub fn misplaced(&mut self, node: Node, allowed: &[&str]) {
        let (name, parent) = (node.tag_name().name(), node.parent().map_or("", |it| it.tag_name().name()));
        let fix = suggest(name, allowed.iter().copied(), format!("it may hold {}", allowed.join(", ")));
        self.error(node, format!("<{name}> does not belong in <{parent}>"), fix);
    }

    pub fn warn_of_other_attributes(&mut self, node: Node, known: &[&str]) {
        for attribute in node.attributes().filter(|it| it.namespace().is_none() && !known.contains(&it.name())) {
            let problem =
                format!("<{}> has no attribute `{}`, so it is ignored", node.tag_name().name(), attribute.name());
            self.warning(node, problem, suggest(attribute.name(), known.iter().copied(), "remove it"));
        }
    }

    pub fn required<'n>(&mut self, node: Node<'n, '_>, attribute: &str) -> Option<&'n str> {
        let value = node.attribute(attribute).map(str::trim).filter(|value| !value.is_empty());
        if value.is_none() {
            self.error(node, format!("<{}> has no `{attribute}`", node.tag_name().name()), "add it");
        }
        value
    }

    /// An attribute that names the element. It has to be fit for a meaning, an action and a property's key.
    pub fn name(&mut self, node: Node, attribute: &str) -> Option<Name> {
        let name = self.required(node, attribute)?;
        if name.len() > 200 || !name.chars().all(|letter| letter.is_alphanumeric() || "_.$-".contains(letter)) {
            self.error(node, format!("`{name}` cannot be a name"), "use up to 200 letters, digits and underscores");
        }
        Some(name.into())
    }

    pub fn flag(&mut self, node: Node, attribute: &str) -> Option<bool> {
        match node.attribute(attribute)?.trim() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            other => {
                self.error(node, format!("`{attribute}` is `{other}`"), "write `true` or `false`");
                None
            }
        }
    }

    /// `minOccurs` and `maxOccurs`.
    pub fn occurs(&mut self, node: Node) -> (usize, usize) {
        let fewest = node.attribute("minOccurs").map_or(Some(1), |it| it.trim().parse().ok());
        let most = match node.attribute("maxOccurs").map(str::trim) {
            None => fewest.map(|fewest| fewest.max(1)),
            Some("unbounded") => Some(usize::MAX),
            Some(number) => number.parse().ok(),
        };
        fewest.zip(most).filter(|&(fewest, most)| fewest <= MAX_REQUIRED && most >= fewest.max(1)).unwrap_or_else(
            || {
                let fix =
                    format!("minOccurs is 0 to {MAX_REQUIRED}; maxOccurs is at least 1 and no less, or `unbounded`");
                self.error(node, "the step cannot occur that often", fix);
                (1, 1)
            },
        )
    }

    /// The script in an attribute, if there is one.
    pub fn condition(&self, node: Node, attribute: &str) -> Option<Arc<Code>> {
        let attribute = node.attribute_node(attribute)?;
        Some(Code::query(attribute.value(), &self.place_at(attribute.range().start)))
    }

    pub fn reference(&mut self, node: Node, written: &str) -> Reference {
        let Some((prefix, id)) = written.split_once(':') else { return self.local(node, written) };
        let model = node.lookup_namespace_uri(Some(prefix)).or((prefix == "disco").then_some(utterances::NAMESPACE));
        if model.is_none() {
            let fix = format!("add xmlns:{prefix}=\"...\" with the other model's `about`");
            self.error(node, format!("the prefix `{prefix}` is not declared"), fix);
        }
        Reference { model: model.unwrap_or_default().into(), is_qualified: model.is_some(), ..self.local(node, id) }
    }

    pub fn local(&self, node: Node, id: &str) -> Reference {
        Reference { id: id.into(), model: self.model.clone(), is_qualified: false, place: self.place(node) }
    }

    pub fn add_class(&mut self, class: Class) -> ClassId {
        self.draft.classes.push(class);
        ClassId(self.draft.classes.len() - 1)
    }
}

/// The fix for a name that is not known.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>, otherwise: impl ToString) -> String {
    nearest(wrong, known).map_or_else(|| otherwise.to_string(), |meant| format!("did you mean `{meant}`?"))
}

/// The elements in an element, less those that only describe it.
pub fn parts<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(Node::is_element).filter(|child| {
        let name = child.tag_name();
        name.name() != "concept" && !name.namespace().is_some_and(|it| it.starts_with("http://purl.org/dc/"))
    })
}

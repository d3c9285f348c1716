//! Reads ANSI/CEA-2018, with Disco's extensions.

use super::draft::{DraftBinding, DraftRecipe, DraftStep, Reader, Reference, SharedScript, parts};
use super::model::{Class, Grounding, Slot};
use crate::moves::Name;
use crate::tasks::error::Place;
use crate::tasks::script::Code;
use roxmltree::{Document, Node};
use std::sync::Arc;

/// The most slots that a task declares.
const MAX_SLOTS: usize = 32;
const RESERVED_SLOTS: [&str; 5] = ["external", "success", "when", "task", "model"];

impl Reader<'_> {
    /// Either kind of root may hold both kinds of element.
    pub fn read_model(&mut self) {
        let file = self.file;
        let document = match Document::parse(&file.text) {
            Ok(document) => document,
            Err(error) => {
                let is_cut_short =
                    matches!(error, roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream);
                let line = if is_cut_short { file.text.lines().count().max(1) } else { error.pos().row as usize };
                let fix = match file.text.lines().nth(line.saturating_sub(1)).unwrap_or_default() {
                    text if text.contains(['“', '”']) => "replace the curly quotes with straight ones",
                    text if text.contains("<!DOCTYPE") || error == roxmltree::Error::DtdDetected => {
                        "remove the DOCTYPE"
                    }
                    _ if is_cut_short => "close every element",
                    _ => "correct the XML; in a script, write `<` as `&lt;` and `&` as `&amp;`",
                };
                return self.faults.error(file.name, line, format!("the XML is not well formed: {error}"), fix);
            }
        };
        let root = document.root_element();
        if !["taskModel", "model"].contains(&root.tag_name().name()) {
            let problem = format!("<{}> is not a task model", root.tag_name().name());
            return self.error(root, problem, "begin with <taskModel> or <model>");
        }
        self.model = root.attribute("about").unwrap_or(file.name).into();
        for node in parts(root) {
            match node.tag_name().name() {
                "task" => self.read_task(node),
                "subtasks" => {
                    if let Some(goal) = self.required(node, "goal") {
                        let goal = self.reference(node, goal);
                        self.read_recipe(node, goal);
                    }
                }
                "script" => self.read_shared_script(node),
                "say" | "user" | "agent" | "do" => self.read_tree(node),
                _ => self.misplaced(node, &["task", "subtasks", "script", "say", "user", "agent", "do"]),
            }
        }
    }

    fn read_task(&mut self, node: Node) {
        self.warn_of_other_attributes(node, &["id"]);
        let Some(id) = self.name(node, "id") else { return };
        let mut class = Class::new(id.clone(), self.model.clone(), self.place(node));
        self.read_slots(node, &mut class);
        let mut bindings = Vec::new();
        for part in parts(node) {
            match part.tag_name().name() {
                "input" | "output" => {}
                "binding" => bindings.extend(self.read_binding(part)),
                "precondition" => class.precondition = self.content(part, Code::query),
                "postcondition" => {
                    self.warn_of_other_attributes(part, &["sufficient"]);
                    class.postcondition = self.content(part, Code::query);
                    class.sufficient = self.flag(part, "sufficient").unwrap_or(false);
                }
                "subtasks" => self.read_recipe(part, self.local(node, &id)),
                "script" => class.groundings.extend(self.read_grounding(part)),
                _ => self.misplaced(
                    part,
                    &["input", "output", "binding", "precondition", "postcondition", "subtasks", "script"],
                ),
            }
        }
        let class = self.add_class(class);
        self.draft.own_bindings.extend(bindings.into_iter().map(|binding| (class, binding)));
    }

    fn read_slots(&mut self, task: Node, class: &mut Class) {
        let named = |tag| parts(task).filter(move |part| part.tag_name().name() == tag);
        if named("input").chain(named("output")).count() > MAX_SLOTS {
            return self.error(task, format!("the task has more than {MAX_SLOTS} slots"), "group some in an object");
        }
        let mut modified = Vec::new();
        for node in named("input").chain(named("output")) {
            self.warn_of_other_attributes(node, &["name", "type", "modified"]);
            let Some(name) = self.name(node, "name") else { continue };
            if RESERVED_SLOTS.contains(&name.as_str()) || class.slot(&name).is_some() {
                self.error(node, format!("`{}` already has a slot `{name}`", class.id), "choose another name");
                continue;
            }
            modified.extend(node.attribute("modified").map(|output| (node, class.slots.len(), output)));
            class.input_count += usize::from(node.tag_name().name() == "input");
            class.slots.push(Slot { name, type_name: node.attribute("type").map(Name::new), ..Slot::default() });
        }
        for (node, input, output) in modified {
            class.slots[input].modified = class.slot(output).filter(|slot| class.outputs().contains(slot));
            if class.slots[input].modified.is_none() {
                self.error(node, format!("`{}` has no output `{output}`", class.id), "declare it");
            }
        }
    }

    fn read_recipe(&mut self, node: Node, goal: Reference) {
        self.warn_of_other_attributes(node, &["id", "goal", "ordered"]);
        let Some(id) = self.name(node, "id") else { return };
        let (place, ordered) = (self.place(node), self.flag(node, "ordered").unwrap_or(true));
        let (mut steps, mut bindings, mut applicable) = (Vec::new(), Vec::new(), None);
        for part in parts(node) {
            match part.tag_name().name() {
                "step" => steps.extend(self.read_step(part, ordered)),
                "applicable" => applicable = self.content(part, Code::query),
                "binding" => bindings.extend(self.read_binding(part)),
                _ => self.misplaced(part, &["step", "applicable", "binding"]),
            }
        }
        if !parts(node).any(|part| part.tag_name().name() == "step") {
            self.error(node, format!("`{id}` has no steps"), "add a <step>");
        }
        self.draft.recipes.push(DraftRecipe { id, place, goal, ordered, steps, applicable, bindings, tree: None });
    }

    fn read_step(&mut self, node: Node, ordered: bool) -> Option<DraftStep> {
        self.warn_of_other_attributes(node, &["name", "task", "minOccurs", "maxOccurs", "requires"]);
        if ordered && node.has_attribute("requires") {
            self.warning(node, "`requires` is ignored among ordered steps", "add ordered=\"false\" to <subtasks>");
        }
        Some(DraftStep {
            name: self.name(node, "name")?,
            place: self.place(node),
            task: node.attribute("task").map(|task| self.reference(node, task.trim())),
            occurs: self.occurs(node),
            requires: node.attribute("requires").unwrap_or_default().split_whitespace().map(Name::new).collect(),
            line: None,
        })
    }

    fn read_binding(&mut self, node: Node) -> Option<DraftBinding> {
        let (slot, value) = (self.required(node, "slot")?.into(), self.required(node, "value")?.into());
        Some(DraftBinding { slot, value, place: self.place(node) })
    }

    fn read_shared_script(&mut self, node: Node) {
        if self.flag(node, "init") == Some(true) {
            let code = self.content(node, Code::setup).filter(|_| !is_for_a_device(node));
            return self.draft.setup.extend(code);
        }
        let Some(grounding) = self.read_grounding(node) else { return };
        let task = node.attribute("task").map(|task| self.reference(node, task.trim()));
        self.draft.shared_scripts.push(SharedScript { task, model: node.attribute("model").map(Name::new), grounding });
    }

    fn read_grounding(&mut self, node: Node) -> Option<Grounding> {
        self.warn_of_other_attributes(node, &["task", "model", "init", "platform", "deviceType", "applicable"]);
        let code = self.content(node, Code::effect).filter(|_| !is_for_a_device(node))?;
        Some(Grounding { applicable: self.condition(node, "applicable"), code })
    }

    /// The script that an element holds, unless it is blank.
    fn content(&mut self, node: Node, make: fn(&str, &Place) -> Arc<Code>) -> Option<Arc<Code>> {
        if let Some(inner) = node.children().find(Node::is_element) {
            self.misplaced(inner, &["only JavaScript"]);
        }
        let texts = || node.children().filter(Node::is_text);
        let source: String = texts().filter_map(|text| text.text()).collect();
        let place = self.place(texts().next()?);
        (!source.trim().is_empty()).then(|| make(&source, &place))
    }
}

/// A game is no particular platform or device, so scripts that name one are not for it.
fn is_for_a_device(script: Node) -> bool {
    script.has_attribute("platform") || script.has_attribute("deviceType")
}

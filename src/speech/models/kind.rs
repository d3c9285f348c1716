use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

/// What libvosk is called on this system. The makers' macOS wheel spells the ending in its own way.
const LIBRARY_NAMES: &[&str] = if cfg!(windows) {
    &["libvosk.dll"]
} else if cfg!(target_os = "macos") {
    &["libvosk.dylib", "libvosk.dyld"]
} else {
    &["libvosk.so"]
};

/// What a model is for. One model of each kind is in use at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// libvosk.
    VoskLibrary,
    /// A Vosk model, in any language.
    Vosk,
    /// A Whisper model in the hub's format.
    Whisper,
    /// A Piper voice.
    Voice,
    /// A sentence encoder.
    Embedding,
}

impl Kind {
    /// The kind of model in a folder, by the files that it holds.
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let kinds = [Self::VoskLibrary, Self::Vosk, Self::Whisper, Self::Voice, Self::Embedding];
        kinds.into_iter().find(|kind| kind.main_file(folder).is_some())
    }

    /// The weights or library of such a model, if the folder holds that and the files that go with it.
    pub(in crate::speech) fn main_file(self, folder: &Path) -> Option<PathBuf> {
        let all = |main: &str, others: &[&str]| {
            let main = folder.join(main);
            (main.is_file() && others.iter().all(|name| folder.join(name).is_file())).then_some(main)
        };
        match self {
            Self::VoskLibrary => LIBRARY_NAMES.iter().find_map(|name| all(name, &[])),
            Self::Vosk => all("am/final.mdl", &["conf/mfcc.conf"]).or_else(|| all("final.mdl", &["mfcc.conf"])),
            Self::Whisper => all("model.safetensors", &["tokenizer.json", "config.json"]),
            Self::Embedding => all("onnx/model_quantized.onnx", &["tokenizer.json"]),
            Self::Voice => fs::read_dir(folder)
                .ok()?
                .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
                .filter(|name| name.ends_with(".onnx"))
                .filter_map(|name| all(&name, &[&format!("{name}.json")]))
                .min(),
        }
    }

    /// Whether a file in such a model's folder is worth installing. Archives and clones hold much else.
    pub(super) fn needs(self, file: &str) -> bool {
        match self {
            Self::VoskLibrary => LIBRARY_NAMES.contains(&file) || file.starts_with("lib") && file.ends_with(".dll"),
            Self::Vosk => true,
            Self::Whisper => ["model.safetensors", "tokenizer.json", "config.json"].contains(&file),
            Self::Voice => file.ends_with(".onnx") || file.ends_with(".onnx.json"),
            Self::Embedding => ["onnx/model_quantized.onnx", "tokenizer.json"].contains(&file),
        }
    }
}

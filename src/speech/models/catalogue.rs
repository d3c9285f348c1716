use std::env::consts::{ARCH, OS};

use super::{Kind, ModelError};

/// A model that can be downloaded.
#[derive(Clone, Debug)]
pub struct Model {
    /// What `models get` takes, and the name of its folder.
    pub name: String,
    /// What it is for.
    pub kind: Kind,
    /// A few words on it, with its licence.
    pub about: String,
    /// Its parts; none if it cannot be downloaded for this machine.
    pub downloads: Vec<Download>,
}

/// One address to fetch.
#[derive(Clone, Debug)]
pub struct Download {
    /// Where it is.
    pub url: String,
    /// Its size; only roughly for [`Content::Members`].
    pub bytes: u64,
    /// What must arrive.
    pub content: Content,
}

/// What a download must be, by SHA-256 in hexadecimal.
#[derive(Clone, Debug)]
pub enum Content {
    /// One file of the model.
    File {
        /// Its name in the model's folder.
        name: String,
        /// Its hash.
        sha256: String,
    },
    /// A zip of the whole model, with this hash.
    Archive(String),
    /// A zip that holds these files, by name and hash, and nothing else that is kept.
    Members(Vec<(String, String)>),
}

impl Model {
    /// The size of the download, in bytes.
    pub fn bytes(&self) -> u64 {
        self.downloads.iter().map(|download| download.bytes).sum()
    }
}

/// The models that a name stands for: one of the catalogue, `whisper` for the usual Whisper, or `vosk` for
/// libvosk and the English model.
pub fn named(name: &str) -> Result<Vec<Model>, ModelError> {
    let names = match name {
        "vosk" => &["libvosk", "vosk-en"],
        "whisper" => &["whisper-base"][..],
        _ => &[name],
    };
    let models: Vec<_> = catalogue().into_iter().filter(|model| names.contains(&model.name.as_str())).collect();
    if models.is_empty() { Err(ModelError::Unknown(name.to_owned())) } else { Ok(models) }
}

/// Every model that can be downloaded. Among those of a kind, the default comes first.
pub fn catalogue() -> Vec<Model> {
    let english = Download {
        url: "https://alphacephei.com/vosk/models/vosk-model-small-en-us-0.15.zip".into(),
        bytes: 41_205_931,
        content: Content::Archive("30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498".into()),
    };
    let base = whisper(
        "openai/whisper-base/resolve/e37978b90ca9030d5170a5c07aadb050351a65bb",
        (1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"),
        (290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
    );
    let tiny = whisper(
        "openai/whisper-tiny/resolve/169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        (1_983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"),
        (151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
    );
    let small = whisper(
        "openai/whisper-small/resolve/973afd24965f72e36ca33b3055d56a652f456b4d",
        (1_967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"),
        (966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
    );
    let model =
        |name: &str, kind, about: &str, downloads| Model { name: name.into(), kind, about: about.into(), downloads };
    vec![
        model("libvosk", Kind::VoskLibrary, "the library that runs Vosk models (Apache-2.0)", libvosk()),
        model("vosk-en", Kind::Vosk, "Vosk's small US English model (Apache-2.0)", vec![english]),
        model("whisper-base", Kind::Whisper, "Whisper, for noisy rooms (Apache-2.0)", base),
        model("whisper-tiny", Kind::Whisper, "a quicker, less accurate Whisper (Apache-2.0)", tiny),
        model("whisper-small", Kind::Whisper, "a larger, slower Whisper (Apache-2.0)", small),
        model("voice", Kind::Voice, "the NPC's voice, Piper's en_US-ljspeech-medium (MIT)", voice()),
        model("minilm", Kind::Embedding, "sentence embeddings, all-MiniLM-L6-v2 (Apache-2.0)", minilm()),
    ]
}

fn whisper(revision: &str, config: (u64, &str), weights: (u64, &str)) -> Vec<Download> {
    let tokenizer = (2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566");
    vec![
        hub(revision, "config.json", config),
        hub(revision, "tokenizer.json", tokenizer),
        hub(revision, "model.safetensors", weights),
    ]
}

fn voice() -> Vec<Download> {
    let folder = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en/en_US/ljspeech/medium";
    let config = (4_972, "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860");
    let weights = (63_531_379, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22");
    vec![hub(folder, "en_US-ljspeech-medium.onnx.json", config), hub(folder, "en_US-ljspeech-medium.onnx", weights)]
}

fn minilm() -> Vec<Download> {
    let revision = "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";
    let tokenizer = (711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0");
    let weights = (22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1");
    vec![hub(revision, "tokenizer.json", tokenizer), hub(revision, "onnx/model_quantized.onnx", weights)]
}

/// A file on Hugging Face, or on the mirror that the hub's usual variable names.
fn hub(folder: &str, name: &str, (bytes, sha256): (u64, &str)) -> Download {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    let url = format!("{}/{folder}/{name}", hub.trim_end_matches('/'));
    Download { url, bytes, content: Content::File { name: name.into(), sha256: sha256.into() } }
}

/// The makers' releases and wheels wrap the same libraries, so pinning the libraries checks either.
fn libvosk() -> Vec<Download> {
    let (system, bytes, members): (_, _, &[_]) = match (OS, ARCH) {
        ("linux", "x86_64") => (
            "linux-x86_64",
            7_200_000,
            &[("libvosk.so", "85c4654de3acdeb99abab86eeb2a6e603927d37089597c0fcc33d8638dc2ccaf")],
        ),
        ("linux", "aarch64") => (
            "linux-aarch64",
            2_400_000,
            &[("libvosk.so", "0e9df29f060a93cf3df3263a4d3635e1b75688a5fd84e86ade1599372e3c9597")],
        ),
        ("windows", "x86_64") => (
            "win64",
            14_900_000,
            &[
                ("libvosk.dll", "9331c2f6a32cf77141af27c9750e79532718f51bbc2e3cea3c60f14ca4251e4e"),
                ("libgcc_s_seh-1.dll", "201bf8a54ebb490f93ea4beb20740a483bf67036b90b5720f32d0c746a72d1e9"),
                ("libstdc++-6.dll", "a1d96a848a567d7657e152cfe92e2fd62da412968cc11ec8bdb04bf20ebc5747"),
                ("libwinpthread-1.dll", "92caeb8a4ea281c674003462a233f3b445b685b0a6f93eb11254feda2dda9cde"),
            ],
        ),
        _ => return Vec::new(),
    };
    vec![Download {
        url: format!("https://github.com/alphacep/vosk-api/releases/download/v0.3.45/vosk-{system}-0.3.45.zip"),
        bytes,
        content: Content::Members(members.iter().map(|&(name, sha256)| (name.into(), sha256.into())).collect()),
    }]
}

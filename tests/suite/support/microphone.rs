//! A microphone and a loudspeaker without hardware: a private PulseAudio server, reached through ALSA.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
};

use tableside::speech::audio::{from_samples, write_wav};
use tempfile::TempDir;

use super::{run, wait_for};

/// Names the devices' folder for a test that has been started again by [`VirtualMicrophone::in_this_test`].
const FOLDER_VARIABLE: &str = "TABLESIDE_TEST_AUDIO";

/// ALSA's whole configuration, so that no test can reach a real device.
const ALSA: &str = r#"
pcm.default { type pulse }
pcm.virtual { type pulse hint { show on description "Virtual microphone" } }
ctl.default { type pulse }
"#;

/// The default input and output of the processes that are [`connect`](Self::connect)ed to it.
/// What is played on the loudspeaker does not reach the microphone.
pub struct VirtualMicrophone {
    folder: PathBuf,
    server: Option<Child>,
    _owned: Option<TempDir>,
}

impl VirtualMicrophone {
    /// Devices that are ready to [`plug_in`](Self::plug_in).
    pub fn unplugged() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("alsa.conf"), ALSA).unwrap();
        Self { folder: folder.path().to_owned(), server: None, _owned: Some(folder) }
    }

    /// Runs `test` in a process whose audio devices are virtual. ALSA learns of them from the environment,
    /// which one test cannot change under the others, so the calling test is started again on its own.
    pub fn in_this_test(test: impl FnOnce(&mut Self)) {
        if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
            let mut microphone = Self { folder: folder.into(), server: None, _owned: None };
            microphone.plug_in();
            return test(&mut microphone);
        }
        let microphone = Self::unplugged();
        let mut again = Command::new(env::current_exe().unwrap());
        again.args(["--exact", thread::current().name().unwrap()]).env(FOLDER_VARIABLE, &microphone.folder);
        let report = run(microphone.connect(&mut again));
        assert!(report.contains("1 passed"), "{report}");
    }

    /// Gives a program these devices and no others.
    pub fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("ALSA_CONFIG_PATH", self.folder.join("alsa.conf"))
            .env("PULSE_SERVER", format!("unix:{}", self.socket().display()))
            .env("PULSE_COOKIE", self.folder.join("cookie"))
    }

    /// Speaks an utterance into the microphone, and returns when it has all been played.
    pub fn play(&self, samples: &[f32]) {
        let clip = self.folder.join("clip.wav");
        write_wav(&clip, samples).unwrap();
        run(self.connect(&mut Command::new("paplay")).arg("--device=microphone").arg(clip));
    }

    /// What comes out of the loudspeaker while `action` runs, as an utterance.
    pub fn record(&self, action: impl FnOnce()) -> Vec<f32> {
        let path = self.folder.join("recording.raw");
        let mut recorder = Command::new("parec");
        recorder.args(["--device=loudspeaker.monitor", "--format=float32le", "--rate=16000", "--channels=1"]);
        recorder.arg("--latency-msec=30").stdout(fs::File::create(&path).unwrap());
        let mut recorder = self.connect(&mut recorder).spawn().unwrap();
        let grow_by = |bytes| {
            let target = size(&path) + bytes;
            wait_for("the recording to grow", || (size(&path) >= target).then_some(()));
        };
        grow_by(1);
        action();
        // Half a second, for what is still in the sound system's buffers.
        grow_by(32_000);
        recorder.kill().unwrap();
        recorder.wait().unwrap();
        let samples: Vec<_> = fs::read(path).unwrap().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        from_samples(&samples, 16_000, 1).unwrap()
    }

    /// Takes both devices away without warning.
    pub fn unplug(&mut self) {
        if let Some(mut server) = self.server.take() {
            let _ = server.kill();
            let _ = server.wait();
            let _ = fs::remove_file(self.socket());
        }
    }

    /// Makes both devices available.
    pub fn plug_in(&mut self) {
        let socket = format!("module-native-protocol-unix auth-anonymous=1 socket={}", self.socket().display());
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm=yes"]);
        for sink in ["loudspeaker", "microphone"] {
            server.args(["--load", &format!("module-null-sink sink_name={sink} norewinds=1")]);
        }
        let script = self.folder.join("defaults.pa");
        let defaults = "set-default-sink loudspeaker\nset-default-source microphone.monitor";
        fs::write(&script, format!("{defaults}\nload-module {socket}\n")).unwrap();
        server.arg("--file").arg(script).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH", "PULSE_STATE_PATH"] {
            server.env(variable, &self.folder);
        }
        self.server = Some(server.spawn().expect("pulseaudio is installed by scripts/test"));
        wait_for("PulseAudio to start", || self.socket().exists().then_some(()));
    }

    fn socket(&self) -> PathBuf {
        self.folder.join("socket")
    }
}

impl Drop for VirtualMicrophone {
    fn drop(&mut self) {
        self.unplug();
    }
}

fn size(path: &Path) -> u64 {
    path.metadata().unwrap().len()
}

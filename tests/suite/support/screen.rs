//! A display without hardware, and a keyboard for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::{run, wait_for};

/// A process that ends with its owner.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A private X server.
pub struct VirtualScreen {
    display: String,
    _server: Running,
}

impl VirtualScreen {
    /// Starts one on a free display.
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]);
        let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.expect("Xvfb is installed by scripts/test"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    /// Gives a program this display and no other.
    pub fn connect<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET")
    }

    /// Starts a program, and returns once its window shows and has the keyboard.
    pub fn open(&self, command: &mut Command) -> Running {
        let mut program = Running(self.connect(command).spawn().unwrap());
        let window = wait_for("the window", || {
            assert_eq!(program.0.try_wait().unwrap(), None, "the program ended");
            let mut search = Command::new("xdotool");
            let found = self.connect(search.args(["search", "--onlyvisible", "--name", "Tableside"])).output();
            Some(
                String::from_utf8(found.expect("xdotool is installed by scripts/test").stdout)
                    .ok()?
                    .lines()
                    .next()?
                    .to_owned(),
            )
        });
        self.input(&["windowfocus", &window]);
        program
    }

    /// Runs `xdotool`, as in `["key", "Return"]`.
    pub fn input(&self, arguments: &[&str]) {
        run(self.connect(Command::new("xdotool").args(arguments)));
    }

    /// Holds Space while `action` runs.
    pub fn hold_space(&self, action: impl FnOnce()) {
        self.input(&["keydown", "space"]);
        action();
        self.input(&["keyup", "space"]);
    }
}

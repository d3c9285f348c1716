//! Loads libvosk when it is first needed, so that the program builds and starts without it.
//!
//! The `vosk` crate calls the C functions by name. They are defined here and forward to the loaded library;
//! `build.rs` keeps the linker from looking further.

#![allow(unsafe_code)]

use std::{
    ffi::{c_char, c_int, c_short, c_void},
    path::Path,
    sync::OnceLock,
};

use libloading::Library;

/// Never unloaded, since Kaldi keeps global state.
static LOADED: OnceLock<Functions> = OnceLock::new();

/// Must succeed before anything of the `vosk` crate is called. A process keeps the first library that loads.
pub(super) fn load(path: &Path) -> Result<(), libloading::Error> {
    if LOADED.get().is_none() {
        // SAFETY: the file is the libvosk that the user installed, whose functions are as `vosk_api.h` declares.
        let functions = unsafe { Functions::find(open(path)?)? };
        LOADED.get_or_init(|| functions);
    }
    Ok(())
}

#[cfg(not(windows))]
unsafe fn open(path: &Path) -> Result<Library, libloading::Error> {
    // SAFETY: the caller vouches for the library's initialisers.
    unsafe { Library::new(path) }
}

#[cfg(windows)]
unsafe fn open(path: &Path) -> Result<Library, libloading::Error> {
    use libloading::os::windows;
    // SAFETY: the caller vouches for the library's initialisers. The flag finds the C++ runtime beside it.
    unsafe { windows::Library::load_with_flags(path, windows::LOAD_WITH_ALTERED_SEARCH_PATH).map(Library::from) }
}

macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($name: unsafe extern "C" fn($($type),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Functions {
            unsafe fn find(library: Library) -> Result<Self, libloading::Error> {
                // SAFETY: the caller vouches for the signatures, and the library lives as long as the pointers.
                unsafe { Ok(Self { $($name: *library.get(stringify!($name))?,)* _library: library }) }
            }
        }

        $(
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $type),*) $(-> $result)? {
                // SAFETY: the arguments go unchanged to the function that the caller meant. Without a library
                // the result is a null pointer, which is how libvosk itself reports failure.
                LOADED.get().map(|loaded| unsafe { (loaded.$name)($($argument),*) }).unwrap_or_default()
            }
        )*
    };
}

type Handle = *mut c_void;
type Text = *const c_char;

// Every function that the `vosk` crate refers to; some linkers want even those that are never called.
forward! {
    fn vosk_set_log_level(level: c_int);
    fn vosk_model_new(path: Text) -> Handle;
    fn vosk_model_free(model: Handle);
    fn vosk_model_find_word(model: Handle, word: Text) -> c_int;
    fn vosk_spk_model_new(path: Text) -> Handle;
    fn vosk_spk_model_free(speakers: Handle);
    fn vosk_recognizer_new(model: Handle, rate: f32) -> Handle;
    fn vosk_recognizer_new_spk(model: Handle, rate: f32, speakers: Handle) -> Handle;
    fn vosk_recognizer_new_grm(model: Handle, rate: f32, grammar: Text) -> Handle;
    fn vosk_recognizer_set_spk_model(recognizer: Handle, speakers: Handle);
    fn vosk_recognizer_set_max_alternatives(recognizer: Handle, count: c_int);
    fn vosk_recognizer_set_words(recognizer: Handle, on: c_int);
    fn vosk_recognizer_set_partial_words(recognizer: Handle, on: c_int);
    fn vosk_recognizer_set_nlsml(recognizer: Handle, on: c_int);
    fn vosk_recognizer_accept_waveform_s(recognizer: Handle, samples: *const c_short, count: c_int) -> c_int;
    fn vosk_recognizer_result(recognizer: Handle) -> Text;
    fn vosk_recognizer_partial_result(recognizer: Handle) -> Text;
    fn vosk_recognizer_final_result(recognizer: Handle) -> Text;
    fn vosk_recognizer_reset(recognizer: Handle);
    fn vosk_recognizer_free(recognizer: Handle);
}

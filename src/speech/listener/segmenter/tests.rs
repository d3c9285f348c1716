use super::*;

const TURN: Ending = Ending { wanted: true, pressed: true, broken: false };
const SPOKEN: Ending = Ending { pressed: false, ..TURN };

/// Frames whose samples all have one value, by which they can be told apart later.
fn play(segmenter: &mut Segmenter, value: f32, count: usize, is_voiced: bool) {
    (0..count).for_each(|_| segmenter.step(&[value; FRAME], is_voiced));
}

fn sound(runs: &[(f32, usize)]) -> Cut {
    Cut::Sound(runs.iter().flat_map(|&(value, count)| vec![value; count * FRAME]).collect())
}

#[test]
fn a_press_takes_the_sound_just_before_and_after_and_none_leaks_into_the_next() {
    let mut segmenter = Segmenter::new(Mode::PushToTalk);
    play(&mut segmenter, 0.1, 500, false);
    segmenter.press();
    play(&mut segmenter, 0.2, 40, false);
    segmenter.release(true);
    play(&mut segmenter, 0.3, POST_ROLL, false);
    let first = sound(&[(0.1, PRE_ROLL), (0.2, 40), (0.3, POST_ROLL)]);
    assert_eq!(segmenter.take_cuts(), [Cut::Start, first, Cut::End(TURN)]);

    play(&mut segmenter, 0.4, 2, false);
    segmenter.press();
    assert_eq!(segmenter.take_cuts(), [Cut::Start, sound(&[(0.4, 2)])]);
}

#[test]
fn a_tap_is_not_a_turn() {
    let mut segmenter = Segmenter::new(Mode::PushToTalk);
    segmenter.press();
    play(&mut segmenter, 0.1, 2, false);
    segmenter.release(true);
    assert_eq!(segmenter.take_cuts().last(), Some(&Cut::End(Ending { wanted: false, ..TURN })));
}

#[test]
fn a_short_pause_stays_in_the_utterance_and_the_closing_one_adds_no_sound() {
    let mut segmenter = Segmenter::new(Mode::HandsFree);
    play(&mut segmenter, 0.5, 20, true);
    play(&mut segmenter, 0.1, PAUSE + 5, false);
    play(&mut segmenter, 0.6, 20, true);
    play(&mut segmenter, 0.1, 200, false);
    let (first, second) = (sound(&[(0.5, 20), (0.1, PAUSE)]), sound(&[(0.1, 5), (0.6, 20), (0.1, PAUSE)]));
    assert_eq!(segmenter.take_cuts(), [Cut::Start, first, Cut::Pause, second, Cut::Pause, Cut::End(SPOKEN)]);
}

#[test]
fn the_npc_is_neither_heard_nor_kept_as_pre_roll_but_the_button_cuts_in() {
    let mut segmenter = Segmenter::new(Mode::HandsFree);
    segmenter.set_muted(true);
    play(&mut segmenter, 0.5, 100, true);
    assert_eq!(segmenter.take_cuts(), []);
    segmenter.press();
    play(&mut segmenter, 0.2, 10, false);
    assert_eq!(segmenter.take_cuts(), [Cut::Start, sound(&[(0.2, 10)])]);
}

#[test]
fn unplugging_ends_free_speech_but_not_a_held_button() {
    let mut segmenter = Segmenter::new(Mode::HandsFree);
    play(&mut segmenter, 0.5, 20, true);
    segmenter.interrupt();
    assert_eq!(segmenter.take_cuts().last(), Some(&Cut::End(Ending { broken: true, ..SPOKEN })));

    segmenter.press();
    play(&mut segmenter, 0.1, 10, false);
    segmenter.interrupt();
    play(&mut segmenter, 0.2, 10, false);
    segmenter.release(false);
    let ending = Cut::End(Ending { broken: true, ..TURN });
    assert_eq!(segmenter.take_cuts(), [Cut::Start, sound(&[(0.1, 10), (0.2, 10)]), ending]);
}

#[test]
fn a_stuck_button_is_told_of_silence_once_and_stops_at_the_limit() {
    let mut segmenter = Segmenter::new(Mode::PushToTalk);
    play(&mut segmenter, 0.0, 2 * LONG_SILENCE, false);
    assert_eq!(segmenter.take_cuts(), []);
    segmenter.press();
    play(&mut segmenter, 0.0, 2 * LONGEST, false);
    let cuts = segmenter.take_cuts();
    let length: usize = cuts.iter().map(|cut| if let Cut::Sound(sound) = cut { sound.len() } else { 0 }).sum();
    assert_eq!(length, LONGEST * FRAME);
    assert_eq!(cuts.iter().filter(|&cut| *cut == Cut::Silence).count(), 1);
    assert_eq!(cuts.last(), Some(&Cut::End(Ending { broken: true, ..TURN })));
}

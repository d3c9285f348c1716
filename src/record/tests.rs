use super::*;
use crate::moves::Heard;

fn turn(number: usize, heard: &str) -> Entry {
    Entry::Turn(TurnRecord { number, heard: Heard::typed(heard), ..TurnRecord::default() })
}

#[test]
fn a_full_disk_is_named_and_writing_goes_on_once_there_is_room() {
    let folder = tempfile::tempdir().unwrap();
    let file = DataFile::open(&folder.path().join("data")).unwrap();
    let mut recording = Recording::begin(&file, &Setup::default()).unwrap();
    let limit = |pages: u32| file.read(|view| view.pragma_update(None, "max_page_count", pages)).unwrap();
    let entries = [turn(1, "hello"), Entry::Audio(1, vec![0.5; 16_000])];
    limit(1);
    assert!(matches!(recording.write(&entries), Err(RecordError::Full(_))));
    assert_eq!(file.turns(recording.id()).unwrap(), []);
    limit(10_000);
    recording.write(&entries).unwrap();
    assert_eq!(file.audio(recording.id(), 1).unwrap(), Some(vec![0.5; 16_000]));
}

#[test]
fn a_deleted_session_leaves_no_trace_and_takes_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let file = DataFile::open(&folder.path().join("data")).unwrap();
    let [mut leaving, mut staying] = [(); 2].map(|()| Recording::begin(&file, &Setup::default()).unwrap());
    for number in 1..40 {
        leaving.write(&[turn(number, &"secret ".repeat(number * 3))]).unwrap();
        staying.write(&[turn(number, "public")]).unwrap();
    }
    file.answer(leaving.id(), &[("Why?".into(), "secret".into())]).unwrap();
    file.write(|transaction| transaction.execute("DELETE FROM sessions WHERE id = ?", [leaving.id()])).unwrap();
    assert!(matches!(leaving.write(&[turn(40, "secret")]), Err(RecordError::Gone(_))));
    file.scrub().unwrap();
    let bytes = String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).into_owned();
    assert!(bytes.contains("public") && !bytes.contains("secret") && !bytes.contains(leaving.id()));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

use serde_json::Value;

use super::*;

fn stored_report() -> Value {
    let state = include_str!("../../tests/cli/version-1/night/state.json");
    serde_json::from_str::<Value>(state).unwrap()["report"].take()
}

#[test]
fn a_report_of_version_one_is_written_back_as_it_was() {
    let log: RunLog = serde_json::from_value(stored_report()).unwrap();
    assert_eq!(serde_json::to_value(log).unwrap(), stored_report());
}

#[test]
fn an_interrupt_outranks_an_error_that_a_failure_and_that_a_doubt() {
    let mut log: RunLog = serde_json::from_value(stored_report()).unwrap();
    (log.error, log.doubt) = (Some("error".into()), Some("doubt".into()));
    log.tasks[0].summary.ending = Some(Ending::Time);
    let mut after = |change: fn(&mut RunLog)| {
        change(&mut log);
        (log.status(), log.error_message())
    };
    assert_eq!(after(|_| ()).0, Status::Interrupted);
    assert_eq!(after(|log| log.is_over = true), (Status::Error, Some("error".into())));
    assert_eq!(after(|log| log.error = None), (Status::Failed, None));
    assert_eq!(after(|log| log.tasks[0].groups.clear()), (Status::Error, Some("doubt".into())));
    assert_eq!(after(|log| log.doubt = None), (Status::Passed, None));
    let idle = Some("no case of task was run".into());
    assert_eq!(after(|log| log.tasks[0].summary.cases = 0), (Status::Error, idle));
}

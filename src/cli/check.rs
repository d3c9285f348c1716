use crate::scenario::{Faults, Scenario, Sources};
#[derive(clap::Args)]
pub struct Args {
    scenario: Option<std::path::PathBuf>,
}
pub fn run(args: Args) -> super::Outcome {
    let sources = Sources::open(args.scenario.as_deref())?;
    let mut faults = Faults::default();
    if let Some(scenario) = Scenario::read(&sources, &mut faults) {
        let rules = std::sync::Arc::new(crate::world::Rules::read(&sources, &scenario.header, &mut faults));
        scenario.logs.iter().for_each(|log| drop(crate::corpus::replay(log, &rules, false, &mut faults)));
    }
    faults.all().iter().for_each(|fault| println!("{}:{}: {}", fault.file, fault.line, fault.problem));
    super::print_report(&format!("{} faults", faults.all().len()), false)
}

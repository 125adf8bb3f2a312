//! Has the file's code decoded for a view that needs that, and shows how far that is.

use fatlens_core::frontend::Options;
use fatlens_worker::protocol::SurveyStage;
use yew::prelude::*;

use crate::engine::{OpenFile, use_file};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub options: Options,
    /// What is being done, such as "Searching".
    pub label: &'static str,
}

impl OpenFile {
    /// `None` until it has been started. A saved report has all that it can have.
    pub fn survey_stage(&self, options: &Options) -> Option<SurveyStage> {
        let latest = self.status.survey.as_ref().filter(|survey| survey.options == *options);
        let is_done = self.is_saved() || self.status.surveyed.contains(options);
        is_done.then_some(SurveyStage::Done).or_else(|| latest.map(|survey| survey.stage.clone()))
    }
}

#[component]
pub fn SurveyBar(Props { options, label }: &Props) -> Html {
    let file = use_file();
    let (stage, workers) = (file.survey_stage(options), file.workers.clone());
    let is_due = stage.is_none() && !file.status.stage.is_reading();
    use_effect_with(is_due.then(|| options.clone()), move |due| due.iter().for_each(|due| workers.survey(due.clone())));
    let (workers, options) = (file.workers, options.clone());
    let stopped = |why: String| {
        let (workers, options) = (workers.clone(), options.clone());
        html! {
            <p id="survey" class="banner" role="alert">
                { why }{ " " }<button onclick={move |_| workers.survey(options.clone())}>{ "Start again" }</button>
            </p>
        }
    };
    let percent = match stage {
        Some(SurveyStage::Done) => return Html::default(),
        Some(SurveyStage::Cancelled) => return stopped("Cancelled, so only a part of the code was read.".into()),
        Some(SurveyStage::Failed(error)) => return stopped(error.message),
        Some(SurveyStage::Running { percent }) => Some(percent),
        None => None,
    };
    html! {
        <div id="survey" class="toolbar progress">
            <span>{ format!("{label} · {}%", percent.unwrap_or(0)) }</span>
            <progress max="100" value={percent.unwrap_or(0).to_string()} aria-label={*label} />
            <button id="cancel-survey" disabled={percent.is_none()} onclick={move |_| workers.stop_survey()}>{ "Cancel" }</button>
        </div>
    }
}

#include "tools/review/consultation.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "codex/config/installation.h"
#include "os/files.h"
#include "tools/common/turn_call.h"
#include "tools/review/report.h"

namespace shim::tools::review {
namespace {

bool has_fast_tier(const protocol::Model* model) {
  return model != nullptr && model->service_tiers &&
         std::any_of(model->service_tiers->begin(), model->service_tiers->end(),
                     [](const auto& tier) { return tier.id == kFastTier; });
}

/// One call. Its cancel action owns it during the checks, and its observer during the turn.
class Consultation : public std::enable_shared_from_this<Consultation> {
public:
  Consultation(std::shared_ptr<Context> context, mcp::CallPtr call, Request request)
      : context_(std::move(context)),
        call_(std::move(call)),
        request_(std::move(request.turn)),
        series_(std::move(request.series)),
        limit_(request_.timeout.value_or(Duration())),
        model_(request_.model),
        effort_(request_.effort),
        switches_model_(model_ && std::holds_alternative<codex::OldThread>(request_.thread)) {
    if (const auto* prompt = std::get_if<codex::Prompt>(&request_.work)) {
      report_.wants_json = prompt->output_schema.has_value();
      fast_ = prompt->service_tier == kFastTier;
    }
  }

  void start() {
    call_->on_cancel([self = shared_from_this()] {});
    deadline_ = context_->loop.after(limit_, [this] { time_out(); });
    if (series_) {
      report_.review.emplace();
      if (series_->target.kind != Target::Kind::kInstructions) resolve_target();
      if (effort_ && !model_) find_review_model(series_->cwd);
    }
    if (effort_ || fast_ || switches_model_) load_models();
    end_check();
  }

private:
  /// Begins a check, and gives its callback, which does nothing once the call is over.
  template <class Take>
  auto check(Take take) {
    ++open_checks_;
    return [weak = weak_from_this(), take](const auto& answer) {
      const auto self = weak.lock();
      if (!self) return;
      take(answer);
      self->end_check();
    };
  }

  void end_check() {
    if (--open_checks_ > 0) return;
    deadline_.cancel();
    refusal_ ? call_->finish(refused(*refusal_)) : run();
  }

  /// Codex's reviewer would spend a whole review on a misspelt name, or on no changes at all.
  void resolve_target() {
    const auto& home = context_->runner.defaults().home;
    const auto work = [cwd = series_->cwd, target = series_->target,
                       home](git::Context& git) -> Resolved {
      // Making a missing home would hide a mistyped CODEX_HOME, which Codex reports.
      const auto scratch =
          os::is_folder(home) ? codex::state_folder(home) / "reviews" : os::temporary_folder();
      if (!scratch) return Refusal{scratch.error().message, kGitFailed};
      return resolve(git, cwd, target, *scratch);
    };
    // The call's own deadline comes first.
    git_ = git::Task(context_->loop, limit_ + 1s, work, check([this](const Resolved& target) {
                       if (target) {
                         series_->target = *target;
                       } else {
                         refusal_ = target.error();
                       }
                     }));
  }

  /// The reviewer runs on `review_model`, where that is set, and not on its thread's model.
  void find_review_model(const std::filesystem::path& cwd) {
    const auto* launched = context_->runner.defaults().settings.config.if_contains("review_model");
    if (launched != nullptr && launched->is_string()) {
      model_.emplace(launched->get_string());
      return;
    }
    context_->runner.connection().read_config(cwd, check([this](const auto& config) {
                                                if (config) model_ = config->settings.review_model;
                                              }));
  }

  codex::ModelCatalog& catalog() const { return context_->runner.connection().models(); }

  void load_models() {
    catalog().load(check([this](const codex::OrFailure<codex::Models>& models) {
      if (!models) why_no_models_ = models.error().message;
    }));
  }

  codex::OrFailure<> vet(const codex::OpenThread& thread) {
    rollout_ = thread.rollout_path;
    const std::string model = model_.value_or(thread.settings.model);
    auto& warnings = report_.activity.warnings;
    if (why_no_models_) {
      warnings.push_back(
          cat("`effort` and `fast` were not checked against the model: ", *why_no_models_));
      return {};
    }
    const codex::Models* models = catalog().current();
    if (fast_ && models != nullptr && !has_fast_tier(codex::find_model(*models, model))) {
      warnings.push_back(
          cat("Codex lists no fast tier for the model `", model, "`, so `fast` may be ignored."));
    }
    if (effort_) return catalog().vet_effort(model, *effort_);
    if (!switches_model_ || model == thread.settings.model || !thread.settings.effort) return {};
    const auto fit = catalog().vet_effort(model, *thread.settings.effort);
    if (fit) return {};
    return codex::Failure{fit.error().code,
                          cat("The thread's effort would stay as it is, so pass `effort` too. ",
                              fit.error().message)};
  }

  void run() {
    const auto self = shared_from_this();
    request_.timeout = std::max(limit_ - elapsed(), Duration(1));
    if (series_) {
      request_.work = series_->work();
      report_.review->target = series_->target;
    }
    // The observer holds this object for as long as the turn can start.
    request_.vet = [this](const codex::OpenThread& thread) { return vet(thread); };
    run_for_call(
        context_->runner, call_, std::move(request_),
        {.on_event =
             [self](const codex::TurnEvent& event) { self->report_.activity.add(event.what); },
         .on_outcome = [self](codex::Outcome outcome) { self->finish(std::move(outcome)); }});
  }

  void time_out() {
    const auto* old = std::get_if<codex::OldThread>(&request_.thread);
    shared_from_this()->finish(
        {.thread_id = old == nullptr ? "" : old->id, .error_code = codex::ErrorCode::kTimeout});
  }

  void finish(codex::Outcome outcome) {
    if (outcome.error_code == codex::ErrorCode::kTimeout) {
      // The thread keeps nothing of a reviewer that was stopped.
      const char* advice = series_ ? " Call `codex_review` again with more time."
                           : outcome.thread_id.empty() ? ""
                                                       : " `codex_followup` can continue it.";
      outcome.cause = cat("The call timed out after ", limit_ / 1s, " s (`timeout_sec`).", advice);
    }
    if (series_ && !outcome.thread_id.empty()) finish_round(outcome);
    report_.outcome = std::move(outcome);
    report_.duration = elapsed();
    call_->finish(result_of(report_, context_->runner.defaults().home));
  }

  void finish_round(codex::Outcome& outcome) {
    auto& round = series_->rounds.back();
    round.thread_id = outcome.thread_id;
    if (outcome.status == codex::Status::kCompleted) {
      round.review = utf8::excerpt(outcome.answer, 100'000);
      const auto rollout = os::read_file(rollout_.value_or(""));
      if (rollout) report_.review->assessment = assessment_in(*rollout);
      if (!report_.review->assessment) {
        outcome.warnings.emplace_back(
            "The reviewer's verdict and findings could not be read, so both are null. This does "
            "not mean that it found nothing: read `answer`.");
      }
    }
    if (const auto stored = series_->store(context_->runner.defaults().home); !stored) {
      outcome.warnings.push_back(
          cat("A further round may not know of this one: ", stored.error().message));
    }
  }

  Duration elapsed() const {
    return std::chrono::duration_cast<Duration>(context_->loop.now() - began_);
  }

  std::shared_ptr<Context> context_;
  mcp::CallPtr call_;
  /// The runner takes this when the checks have passed.
  codex::TurnRequest request_;
  std::optional<Series> series_;
  std::optional<std::string> rollout_;
  Instant began_ = context_->loop.now();
  Duration limit_;
  /// The model that will run, if it is not the thread's own.
  std::optional<std::string> model_;
  std::optional<std::string> effort_;
  bool switches_model_;
  bool fast_ = false;

  /// The checks that have not ended. `start` counts as one, so that none ends the call inside it.
  int open_checks_ = 1;
  git::Task git_;
  std::optional<Refusal> refusal_;
  std::optional<std::string> why_no_models_;
  Timer deadline_;
  Report report_;
};

}  // namespace

void consult(const std::shared_ptr<Context>& context, const mcp::CallPtr& call, Request request) {
  std::make_shared<Consultation>(context, call, std::move(request))->start();
}

}  // namespace shim::tools::review

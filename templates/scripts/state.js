// Reaching the plain widgets that hold our state; see validann_nb/widget/state.py.

export function stateOf(model, name = "state") {
  return model.widget_manager.get_model(model.get(name).replace("IPY_MODEL_", ""));
}

// Returns a function that stops listening.
export function listen(state, listeners) {
  for (const [name, listener] of Object.entries(listeners)) state.on(name, listener);
  return () => {
    for (const [name, listener] of Object.entries(listeners)) state.off(name, listener);
  };
}

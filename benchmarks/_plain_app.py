"""The plain way to make a clickable SVM demo, which the canvas is measured against."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from sklearn.svm import SVC

from svm_core.playground.presets import preset_scene
from svm_core.playground.scene import Source

if "X" not in st.session_state:
    points = preset_scene(Source("moons", int(st.query_params["n"]))).train
    st.session_state.update(X=points.X, y=points.labels)


def add_point() -> None:
    for point in st.session_state["chart"].selection.points:
        st.session_state.X = np.vstack([st.session_state.X, [point["x"], point["y"]]])
        st.session_state.y = np.append(st.session_state.y, 0)


X, y = st.session_state.X, st.session_state.y
svc = SVC(gamma=1).fit(X, y)
axis = np.linspace(-3.5, 3.5, 200)
mesh = np.stack(np.meshgrid(axis, axis), axis=-1)
f = svc.decision_function(mesh.reshape(-1, 2)).reshape(200, 200)
# Plotly reports clicks only on points, so unseen ones cover the plane.
targets = mesh[::5, ::5].reshape(-1, 2)
figure = go.Figure(
    [
        go.Contour(
            x=axis, y=axis, z=f, contours={"start": -1, "end": 1, "size": 1}, hoverinfo="skip"
        ),
        go.Scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y, hoverinfo="skip"),
        go.Scatter(x=targets[:, 0], y=targets[:, 1], mode="markers", opacity=0, hoverinfo="none"),
    ],
    layout={"title": {"text": str(len(X))}, "showlegend": False},
)
st.plotly_chart(figure, key="chart", on_select=add_point, selection_mode="points")

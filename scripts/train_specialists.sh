#!/usr/bin/env bash
# Trains the shipped specialists from the public datasets that the model cards name.
# Usage: scripts/train_specialists.sh DATA_FOLDER WORK_FOLDER [import | RECIPE [OPTION...]]
set -euo pipefail
data=$1 work=$2 step=${3:-all}
sets=$work/datasets
labels=$(dirname "$0")/../labels

import_all() {
    bash "$(dirname "$0")/import_public_sets.sh" "$data" "$sets"
    cuspid data import "$labels/panoramic-dentition.csv" --name dentition --out "$sets/dentition" \
        --images "$data" --view panoramic --turned \
        --source "images of UFBA-425 (Budagam et al.), Mendeley Data c4hhrkxytw, Kaggle imtkaggleteam/dental-radiography and DC1000 (Wang et al.)" \
        --labelled-by "model-labelled, in labels/panoramic-dentition.csv" \
        --licence "in that order: Apache-2.0; CC BY 4.0 or CC BY-NC 4.0; CC BY-SA 4.0; none stated"
}

train() {
    case $1 in
        view) names="ufba425 opg_dhaka dental_radiography dc1000 isbi2015 oral_diseases angle_class mod oscc" ;;
        teeth) names="ufba425 opg_dhaka dental_radiography dc1000" ;;
        dentition) names="dentition" ;;
        tooth-findings) names="opg_dhaka dental_radiography" ;;
        landmarks) names="isbi2015" ;;
    esac
    folders=()
    for name in $names; do folders+=("$sets/$name"); done
    cuspid train "$1" "${folders[@]}" --out "$work/models" "${@:2}"
}

case $step in
    import) import_all ;;
    all) import_all; for recipe in view teeth dentition tooth-findings landmarks; do train $recipe; done ;;
    *) train "${@:3}" ;;
esac

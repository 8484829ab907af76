(** The finite list of splits that the builder scores, and its completeness. *)

From Puretree Require Export Thresholds.

(** How a column is split: by thresholds, or by one of the three values of [branching]. *)
Inductive kind := Numeric | Multiway (levels : nat) | OneVsRest | Subsets.

(** The questions that a column admits: any threshold, any level, any group of levels. *)
Inductive allows : kind -> question -> Prop :=
| any_threshold t : allows Numeric (AtMost t)
| all_levels n : allows (Multiway n) (ByLevel n)
| any_level v : allows OneVsRest (InGroup [v])
| any_group group : allows Subsets (InGroup group).

Definition admissible (kinds : list kind) (s : split) : Prop :=
  exists k, nth_error kinds (column s) = Some k /\ allows k (test s).

(** In the order of binary counting, with the head of the list as the lowest bit. *)
Fixpoint sublists (l : list Z) : list (list Z) :=
  match l with
  | [] => [[]]
  | v :: tail => flat_map (fun group => [group; v :: group]) (sublists tail)
  end.

(** The first level stays in the first child, so that no partition is enumerated twice. *)
Definition questions (k : kind) (observed : list Z) : list question :=
  match k with
  | Numeric => map AtMost (midpoints observed)
  | Multiway n => [ByLevel n]
  | OneVsRest => map (fun v => InGroup [v]) observed
  | Subsets => map InGroup (sublists (tl observed))
  end.

Definition column_splits (kinds : list kind) (rows : list row) (c : nat) : list split :=
  map (Build_split c) (questions (nth c kinds Numeric) (present c rows)).

Definition candidates (kinds : list kind) (min_leaf : nat) (rows : list row) : list split :=
  filter (legal min_leaf rows) (flat_map (column_splits kinds rows) (seq 0 (length kinds))).

Lemma in_candidates kinds min_leaf rows s :
  In s (candidates kinds min_leaf rows) <-> legal min_leaf rows s = true /\
  exists k, nth_error kinds (column s) = Some k /\
    In (test s) (questions k (present (column s) rows)).
Proof.
  unfold candidates, column_splits. rewrite filter_In, in_flat_map. split.
  - intros [(c & Hc%in_seq & (q & <- & Hq)%in_map_iff) Hlegal]. split; [easy |].
    exists (nth c kinds Numeric). split; [apply nth_error_nth' |]; easy.
  - intros (Hlegal & k & Hk & Hq). split; [| easy]. exists (column s). split.
    + apply in_seq. split; [lia |]. apply nth_error_Some. congruence.
    + rewrite (nth_error_nth _ _ _ Hk). destruct s. now apply in_map.
Qed.

Lemma candidates_sound kinds min_leaf rows s :
  In s (candidates kinds min_leaf rows) -> admissible kinds s /\ legal min_leaf rows s = true.
Proof.
  intros (Hlegal & k & Hk & Hq)%in_candidates. split; [| easy]. exists k. split; [easy |].
  destruct k; [| destruct Hq as [<- | []] | |]; try apply in_map_iff in Hq as (? & <- & _);
    constructor.
Qed.

(** * Completeness *)

(** The same children, possibly in reverse order. *)
Definition same_partition (rows : list row) (s s' : split) : Prop :=
  parts s' rows = parts s rows \/ parts s' rows = rev (parts s rows).

Lemma same_partition_legal min_leaf rows s s' :
  same_partition rows s s' -> legal min_leaf rows s' = legal min_leaf rows s.
Proof.
  unfold legal. intros [-> | ->]; [easy |]. f_equal. set (large := fun p : list row => _).
  induction (parts s rows) as [| p l IH]; [easy |]. simpl. rewrite filter_app, app_length, IH.
  simpl. destruct (large p); simpl; lia.
Qed.

Lemma same_branches rows s s' :
  arity s' = arity s -> (forall x, In x rows -> branch s' x = branch s x) ->
  parts s' rows = parts s rows.
Proof.
  intros Harity H. unfold parts. rewrite Harity. apply map_ext. intros i.
  apply filter_ext_in. intros x Hx. now rewrite H.
Qed.

Lemma threshold_has_midpoint min_leaf rows c t :
  legal min_leaf rows (Build_split c (AtMost t)) = true ->
  exists m, In m (midpoints (present c rows)) /\
    parts (Build_split c (AtMost m)) rows = parts (Build_split c (AtMost t)) rows.
Proof.
  intros (x & y & Hx & Hy & _ & _ & Hne)%legal_separates. unfold branch in Hne. simpl in Hne.
  apply (value_present c) in Hx, Hy.
  assert (exists m, In m (midpoints (present c rows)) /\ forall v, In v (present c rows) ->
            Qle_bool (inject_Z v) m = Qle_bool (inject_Z v) t) as (m & Hm & Hsame).
  { destruct (Qle_bool (inject_Z (value c x)) t) eqn:Bx, (Qle_bool (inject_Z (value c y)) t) eqn:By;
      try easy; eauto using midpoints_cover, present_sorted. }
  exists m. split; [easy |]. apply same_branches; [easy |]. intros z Hz. unfold branch. simpl.
  rewrite Hsame; auto using value_present.
Qed.

Theorem candidates_cover_thresholds kinds min_leaf rows c t :
  nth_error kinds c = Some Numeric -> legal min_leaf rows (Build_split c (AtMost t)) = true ->
  exists m, In (Build_split c (AtMost m)) (candidates kinds min_leaf rows) /\
    parts (Build_split c (AtMost m)) rows = parts (Build_split c (AtMost t)) rows.
Proof.
  intros Hkind Hlegal. destruct (threshold_has_midpoint _ _ _ _ Hlegal) as (m & Hm & Hsame).
  exists m. split; [| easy]. apply in_candidates. split.
  - unfold legal. now rewrite Hsame.
  - exists Numeric. split; [easy | now apply (in_map AtMost)].
Qed.

Lemma filter_in_sublists p l : In (filter p l) (sublists l).
Proof.
  induction l as [| v l IH]; simpl; [auto |]. apply in_flat_map. exists (filter p l).
  destruct (p v); simpl; auto.
Qed.

(** A group is represented by the levels that it separates from the first level. *)
Lemma group_has_sublist rows c group :
  exists g, In g (sublists (tl (present c rows))) /\
    same_partition rows (Build_split c (InGroup group)) (Build_split c (InGroup g)).
Proof.
  set (swap := member (hd 0%Z (present c rows)) group).
  set (g := filter (fun v => xorb swap (member v group)) (tl (present c rows))).
  exists g. split; [apply filter_in_sublists |].
  assert (forall x, In x rows -> member (value c x) g = xorb swap (member (value c x) group)) as Hg.
  { intros x Hx%(value_present c). apply eq_true_iff_eq. unfold g, swap.
    rewrite member_In, filter_In. destruct (present c rows) as [| first tail]; [easy |].
    destruct Hx as [<- | Hx]; simpl; [rewrite xorb_nilpotent |]; easy. }
  clearbody g. destruct swap; [right | left]; unfold parts; simpl; (f_equal; [| f_equal]);
    apply filter_ext_in; intros x Hx; unfold branch; simpl; rewrite (Hg x Hx);
    now destruct (member (value c x) group).
Qed.

Lemma legal_level_present min_leaf rows c v :
  legal min_leaf rows (Build_split c (InGroup [v])) = true -> In v (present c rows).
Proof.
  intros (x & y & Hx & Hy & _ & _ & Hne)%legal_separates. unfold branch in Hne. simpl in Hne.
  destruct (Z.eqb_spec (value c x) v), (Z.eqb_spec (value c y) v); subst; auto using value_present.
  easy.
Qed.

Theorem candidates_cover_splits kinds min_leaf rows s :
  admissible kinds s -> legal min_leaf rows s = true ->
  exists s', In s' (candidates kinds min_leaf rows) /\ same_partition rows s s'.
Proof.
  destruct s as [c q]. intros (k & Hk & Hallows) Hlegal. simpl in *.
  enough (exists q', In q' (questions k (present c rows)) /\
            same_partition rows (Build_split c q) (Build_split c q')) as (q' & Hq & Hsame).
  { exists (Build_split c q'). rewrite in_candidates, (same_partition_legal _ _ _ _ Hsame). eauto. }
  destruct Hallows.
  - destruct (threshold_has_midpoint _ _ _ _ Hlegal) as (m & Hm & Hsame).
    exists (AtMost m). split; [now apply in_map | now left].
  - exists (ByLevel n). split; now left.
  - exists (InGroup [v]). split; [| now left]. apply in_map_iff. eauto using legal_level_present.
  - destruct (group_has_sublist rows c group) as (g & Hg & Hsame).
    exists (InGroup g). split; [now apply in_map | easy].
Qed.

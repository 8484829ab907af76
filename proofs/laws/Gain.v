(** The gain of a split: never negative, never lowered by refinement, and zero on independence.

    A split is a table [T i j] of counts, with [r] branches [i] and [k] classes [j]. *)

From Puretree Require Export Concavity.

Definition table := nat -> vector.
Definition counts (r k : nat) (T : table) : Prop := forall i, (i < r)%nat -> nonneg k (T i).
Definition parent (r : nat) (T : table) : vector := fun j => sum r (fun i => T i j).
Definition sizes (k : nat) (T : table) : vector := fun i => sum k (T i).
Definition total (r k : nat) (T : table) : R := sum r (sizes k T).

(** The parent's impurity minus the size-weighted impurity of the branches. *)
Definition gain (r k : nat) (phi : vector -> R) (T : table) : R :=
  phi (normalize k (parent r T)) - sum r
    (fun i => sizes k T i / total r k T * phi (normalize k (T i))).

Definition cost (r k : nat) (phi : vector -> R) (T : table) : R :=
  sum r (fun i => mass k phi (T i)).

Definition independent (r k : nat) (T : table) : Prop :=
  forall i j, (i < r)%nat -> (j < k)%nat -> total r k T * T i j = sizes k T i * parent r T j.

(** The coarser split that maps branch [i] to branch [group i]. *)
Definition merge (r : nat) (group : nat -> nat) (T : table) : table :=
  fun g => parent r (fun i => scale (if group i =? g then 1 else 0) (T i)).

Lemma sum_parent r k T : sum k (parent r T) = total r k T.
Proof. symmetry. apply sum_swap. Qed.

Lemma parent_nonneg r k T : counts r k T -> nonneg k (parent r T).
Proof. intros HT j Hj. apply sum_nonneg. intros i Hi. now apply HT. Qed.

Lemma sizes_nonneg r k T : counts r k T -> nonneg r (sizes k T).
Proof. intros HT i Hi. apply sum_nonneg. auto. Qed.

Section Gain.
  Variables (k : nat) (phi : vector -> R).
  Notation Phi := (mass k phi).

  Lemma gain_by_cost r T : 0 < total r k T ->
    gain r k phi T = (Phi (parent r T) - cost r k phi T) / total r k T.
  Proof.
    intros Hn. unfold gain, cost.
    rewrite (sum_ext r _ (fun i => Phi (T i) / total r k T)), sum_div.
    - unfold mass at 2. rewrite sum_parent. field. lra.
    - intros i _. unfold mass, sizes. lra.
  Qed.

  Lemma cost_le_parent r T : concave k phi -> counts r k T -> cost r k phi T <= Phi (parent r T).
  Proof.
    intros Hphi. induction r; intros HT.
    - rewrite mass_empty; [apply Rle_refl | now apply sum_zero].
    - assert (counts r k T) as Hfirst by (intros i Hi; auto).
      eapply Rle_trans; [| apply (mass_superadditive k phi (parent r T) (T r))];
        auto using parent_nonneg.
      apply Rplus_le_compat_r, IHr, Hfirst.
  Qed.

  Theorem gain_nonnegative r T :
    concave k phi -> counts r k T -> 0 < total r k T -> 0 <= gain r k phi T.
  Proof.
    intros Hphi HT Hn. rewrite gain_by_cost by easy.
    pose proof (cost_le_parent r T Hphi HT). apply div_nonneg; lra.
  Qed.

  (** At one node, lower cost is equivalent to higher gain. *)
  Lemma gain_le_iff_cost r T s U :
    (forall j, (j < k)%nat -> parent r T j = parent s U j) -> 0 < total s k U ->
    (gain r k phi T <= gain s k phi U <-> cost s k phi U <= cost r k phi T).
  Proof.
    intros Hsame Hn.
    assert (total r k T = total s k U) as Htotal by (rewrite <- !sum_parent; now apply sum_ext).
    rewrite !gain_by_cost, Htotal, (mass_ext k phi _ _ Hsame), div_le_iff by lra. lra.
  Qed.

  Lemma sum_by_group r s group (f : nat -> R) : (forall i, (i < r)%nat -> (group i < s)%nat) ->
    sum s (fun g => sum r (fun i => (if group i =? g then 1 else 0) * f i)) = sum r f.
  Proof.
    intros Hgroup. rewrite sum_swap. apply sum_ext. intros i Hi.
    rewrite sum_scale_r, (sum_single s (group i) (fun _ => 1)) by auto. lra.
  Qed.

  Theorem refinement_never_lowers_gain r s group T :
    concave k phi -> counts r k T -> 0 < total r k T ->
    (forall i, (i < r)%nat -> (group i < s)%nat) ->
    gain s k phi (merge r group T) <= gain r k phi T.
  Proof.
    intros Hphi HT Hn Hgroup. apply gain_le_iff_cost; [| easy |].
    - intros j _. now apply sum_by_group.
    - unfold cost. rewrite <- (sum_by_group r s group) by easy. apply sum_le. intros g _.
      eapply Rle_trans; [| apply cost_le_parent; [easy |]].
      + right. apply sum_ext. intros i _. symmetry. apply mass_scale.
      + intros i Hi. apply nonneg_scale; [destruct (group i =? g); lra | auto].
  Qed.

  (** This direction holds for any impurity. *)
  Theorem independent_gain_zero r T : 0 < total r k T -> independent r k T -> gain r k phi T = 0.
  Proof.
    intros Hn Hindependent. rewrite gain_by_cost by easy. unfold cost.
    rewrite (sum_ext r _ (fun i => sizes k T i / total r k T * Phi (parent r T))).
    - rewrite sum_scale_r, sum_div. fold (total r k T). field. lra.
    - intros i Hi. rewrite <- mass_scale. apply mass_ext. intros j Hj. unfold scale.
      apply (Rmult_eq_reg_l (total r k T)); [rewrite Hindependent by easy; field |]; lra.
  Qed.

  (** Branch [i] against all the others is a coarser split, so its gain is also 0. *)
  Lemma zero_gain_independent r T :
    strictly_concave k phi -> counts r k T -> Phi (parent r T) <= cost r k phi T ->
    independent r k T.
  Proof.
    intros Hphi HT Hno_gain i j Hi Hj.
    set (others := fun b => scale (if i =? b then 0 else 1) (T b)).
    assert (forall f, sum r f = f i + sum r (fun b => (if i =? b then 0 else 1) * f b))
      as Hseparate.
    { intros f. rewrite <- (sum_single r i f Hi), <- sum_plus.
      apply sum_ext. intros b _. destruct (i =? b); lra. }
    assert (counts r k others) as Hothers.
    { intros b Hb. apply nonneg_scale; [destruct (i =? b); lra | auto]. }
    assert (parent r T = add (T i) (parent r others)) as Hparent
      by (extensionality c; apply (Hseparate (fun b => T b c))).
    assert (cost r k phi T = Phi (T i) + cost r k phi others) as Hcost.
    { unfold cost. rewrite Hseparate. f_equal. apply sum_ext. intros. symmetry. apply mass_scale. }
    pose proof (cost_le_parent r others (strictly_concave_concave _ _ Hphi) Hothers).
    rewrite <- sum_parent. rewrite Hparent in *. rewrite sum_add. unfold sizes, add.
    pose proof (mass_additive_proportional k phi (T i) (parent r others)
      Hphi (HT i Hi) (parent_nonneg _ _ _ Hothers) ltac:(lra) j Hj). lra.
  Qed.

  Theorem gain_zero_iff_independent r T :
    strictly_concave k phi -> counts r k T -> 0 < total r k T ->
    (gain r k phi T = 0 <-> independent r k T).
  Proof.
    intros Hphi HT Hn. split; [| now apply independent_gain_zero].
    rewrite gain_by_cost by easy. intros Hzero. apply zero_gain_independent; [easy .. |].
    apply (div_le_iff _ _ _ Hn). lra.
  Qed.
End Gain.
